import { CLOSE_CODES, type CloseReason } from "../envelope.ts";

/** As much of a WebSocket as a room needs. A guest at another relay is one too. */
export interface End {
  readonly OPEN: number;
  readonly readyState: number;
  readonly bufferedAmount: number;
  on(event: "message", listener: (message: Buffer) => void): unknown;
  on(event: "close", listener: (code: number) => void): unknown;
  /** `sent` is called when there is room for more. */
  send(message: Uint8Array, sent?: () => void): void;
  pause(): void;
  resume(): void;
  close(code: number, reason?: string): void;
}

export function dismiss(end: End, reason: CloseReason): void {
  // A paused socket would never read the answer to its close.
  end.resume();
  end.close(CLOSE_CODES[reason], reason);
}

/** Sends a message on, and stops reading its sender while the receiver is behind. */
export function forward(message: Uint8Array, from: End, to: End, pauseBytes: number): void {
  if (to.bufferedAmount < pauseBytes) return to.send(message);
  from.pause();
  to.send(message, () => from.resume());
}
