import {
  type Envelope,
  Kind,
  type Message,
  reasonOf,
  RELAY_VERSION,
  seal,
  unseal,
} from "../envelope.ts";
import { HEARTBEAT_MS } from "./channel.ts";
import { Disconnected } from "./error.ts";

export interface SocketEvents {
  onOpen(): void;
  onMessage(message: Uint8Array): void;
  /** Called once, also when the socket never opened. */
  onClose(code: number): void;
}

export interface Socket {
  /** The message is the socket's from then on. */
  send(message: Message): void;
  close(): void;
}

/** Opens a WebSocket, with the browser's class or with `ws`. It reports nothing before it returns. */
export type Dial = (url: string, events: SocketEvents) => Socket;

export interface Login {
  dial: Dial;
  relay: string;
  kind: typeof Kind.host | typeof Kind.join | typeof Kind.mailbox;
  /** A host's token, the room that a guest joins, or what opens a mailbox. */
  key: Uint8Array;
  signal?: AbortSignal;
  onEnvelope(envelope: Envelope): void;
  onClose(error: Disconnected): void;
}

export interface RelaySocket {
  send(message: Message): void;
  /** Reports the close at once, since a dead socket may take minutes to. */
  close(error: Disconnected): void;
}

const WELCOME_MS = 10_000;

/** Logs in to a relay. The first envelope is its welcome. A relay that falls silent is hung up on. */
export function logIn(login: Login): RelaySocket {
  const { signal } = login;
  let opened = false;
  let closed = false;
  let answered = true;
  const socket = login.dial(login.relay, {
    onOpen() {
      opened = true;
      socket.send(seal(login.kind, 0, [RELAY_VERSION, ...login.key]));
    },
    onMessage(message): void {
      if (closed) return;
      const envelope = unseal(message);
      if (!envelope) return close(new Disconnected("malformed"));
      answered = true;
      if (envelope.kind === Kind.welcome) clearTimeout(deadline);
      login.onEnvelope(envelope);
    },
    onClose: (code) =>
      close(new Disconnected(reasonOf(code) ?? (opened ? "cut" : "relay_unreachable"))),
  });
  const deadline = setTimeout(() => close(new Disconnected("relay_unreachable")), WELCOME_MS);
  // A guest's channel has heartbeats of its own.
  const pings = login.kind === Kind.join ? undefined : setInterval(ping, HEARTBEAT_MS);
  const abandon = (): void => close(new Disconnected("closed"));
  if (signal?.aborted) queueMicrotask(abandon);
  signal?.addEventListener("abort", abandon);

  function send(message: Message): void {
    if (opened && !closed) socket.send(message);
  }

  function ping(): void {
    if (!answered) return close(new Disconnected("silent"));
    answered = false;
    send(seal(Kind.ping));
  }

  function close(error: Disconnected): void {
    if (closed) return;
    closed = true;
    clearTimeout(deadline);
    clearInterval(pings);
    signal?.removeEventListener("abort", abandon);
    socket.close();
    login.onClose(error);
  }

  return { send, close };
}
