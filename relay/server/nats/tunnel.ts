// A frame between relays is a type (1 byte), its sequence number (4 bytes) and a payload.
import { EventEmitter } from "node:events";
import { CLOSE_CODES } from "../../envelope.ts";
import type { End } from "../end.ts";

const Type = { message: 1, taken: 2, close: 3 } as const;
const HEADER_BYTES = 5;
/** A receiver says what it has taken whenever that comes to this much. */
const RECEIPT_BYTES = 64 * 1024;

/**
 * One end of a guest's connection across two relays. Core NATS neither repairs a loss nor pushes
 * back, so a gap closes the tunnel, and whatever the other end has not taken counts as buffered.
 */
export class Tunnel extends EventEmitter implements End {
  readonly OPEN = 1;
  readyState = 1;
  bufferedAmount = 0;
  /** The relay at the other end. A guest's relay learns it from the first frame. */
  peer?: string;
  #early: Buffer[] = [];
  #onRoom: (() => void)[] = [];
  #sent = 0;
  #received = 0;
  #unreported = 0;
  #paused = false;

  constructor(private readonly publish: (peer: string, frame: Buffer) => void) {
    super();
  }

  /** What answers a frame for a tunnel that is gone. A close itself needs no answer. */
  static refusalOf(frame: Uint8Array): Buffer | undefined {
    if (frame[0] === Type.close) return undefined;
    return frameOf(Type.close, 0, numberOf(CLOSE_CODES.host_absent));
  }

  connect(peer: string): void {
    this.peer = peer;
    for (const frame of this.#early.splice(0)) this.publish(peer, frame);
  }

  send(message: Uint8Array, sent?: () => void): void {
    this.#transmit(Type.message, message);
    this.bufferedAmount += message.length;
    if (sent) this.#onRoom.push(sent);
    this.#offerRoom();
  }

  pause(): void {
    this.#paused = true;
  }

  resume(): void {
    this.#paused = false;
    this.#report();
  }

  close(code: number): void {
    this.#transmit(Type.close, numberOf(code));
    this.#end(code);
  }

  receive(frame: Buffer): void {
    if (this.readyState !== this.OPEN) return;
    const payload = frame.subarray(HEADER_BYTES);
    const number = payload.length === 4 ? payload.readUInt32BE() : 0;
    if (frame[0] === Type.close) return this.#end(number);
    const isNext = frame.length >= HEADER_BYTES && frame.readUInt32BE(1) === this.#received++ >>> 0;
    if (!isNext) return this.close(CLOSE_CODES.unavailable);
    if (frame[0] === Type.taken) {
      this.bufferedAmount -= number;
      return this.#offerRoom();
    }
    this.#unreported += payload.length;
    this.emit("message", payload);
    this.#report();
  }

  #report(): void {
    if (this.#paused || this.#unreported < RECEIPT_BYTES) return;
    this.#transmit(Type.taken, numberOf(this.#unreported));
    this.#unreported = 0;
  }

  #offerRoom(): void {
    if (this.bufferedAmount < RECEIPT_BYTES) for (const wake of this.#onRoom.splice(0)) wake();
  }

  #transmit(type: number, payload: Uint8Array): void {
    if (this.readyState !== this.OPEN) return;
    const frame = frameOf(type, this.#sent++ >>> 0, payload);
    if (this.peer) this.publish(this.peer, frame);
    else this.#early.push(frame);
  }

  #end(code: number): void {
    if (this.readyState !== this.OPEN) return;
    this.readyState = 0;
    this.emit("close", code);
  }
}

function frameOf(type: number, sequence: number, payload: Uint8Array): Buffer {
  const frame = Buffer.allocUnsafe(HEADER_BYTES + payload.length);
  frame[0] = type;
  frame.writeUInt32BE(sequence, 1);
  frame.set(payload, HEADER_BYTES);
  return frame;
}

function numberOf(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
