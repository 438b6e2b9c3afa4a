// All that a relay understands. One WebSocket message is one envelope:
// kind (1 byte), guest number (4 bytes, big-endian), payload.

export const RELAY_VERSION = 1;
export const RELAY_PATH = "/relay";
export const MAX_ENVELOPE_BYTES = 64 * 1024;
export const ROOM_BYTES = 16;
/** A room is named by the start of its token's SHA-256, so that a guest cannot pose as its host. */
export const TOKEN_BYTES = 32;

/** The most that a link puts in one envelope. */
export const FULL_FRAME_BYTES = 32 * 1024;

const HEADER_BYTES = 5;
const MAX_SPARES = 64;
const spares: Message[] = [];

export const Kind = {
  /** A host's first message: the version, then its token. */
  host: 1,
  /** A guest's first message: the version, then the room. */
  join: 2,
  /** The relay's answer to either. */
  welcome: 3,
  /** Passed between a guest and its host. Only the host sees and sets the guest number. */
  data: 4,
  /** To a host: the guest has left. From a host: send it away, with a close code of two bytes. */
  leave: 5,
  /** Echoed, since a WebSocket's own pings cannot be seen in a browser. */
  ping: 6,
  /** The first message to a mailbox: both versions, the space's token, then any pass. */
  mailbox: 7,
  /** A piece of a mailbox's request or reply. Its last piece is `data`. */
  part: 8,
  /** From a mailbox: its heads have changed. */
  notice: 9,
} as const;

/** Why a socket was closed. The relay is not trusted, so these only choose the words shown. */
export const CLOSE_CODES = {
  shutting_down: 1001,
  too_large: 1009,
  malformed: 4000,
  relay_version: 4001,
  no_login: 4002,
  host_absent: 4003,
  room_full: 4004,
  too_slow: 4005,
  replaced: 4006,
  unavailable: 4007,
  no_mailbox: 4008,
  space_crowded: 4009,
  dropped: 4100,
  not_recognised: 4101,
  link_version: 4102,
} as const;
export type CloseReason = keyof typeof CLOSE_CODES;

export type Message = Uint8Array<ArrayBuffer>;

export interface Envelope {
  kind: number;
  guest: number;
  payload: Uint8Array;
}

export function seal(kind: number, guest = 0, payload: ArrayLike<number> = []): Message {
  const message = blank(kind, guest, payload.length);
  message.set(payload, HEADER_BYTES);
  return message;
}

/** An envelope whose last `length` bytes are for the caller to fill. */
export function blank(kind: number, guest: number, length: number): Message {
  const spare = length === FULL_FRAME_BYTES ? spares.pop() : undefined;
  const message = spare ?? new Uint8Array(HEADER_BYTES + length);
  message[0] = kind;
  readdress(message, guest);
  return message;
}

/** Takes back a message that has been sent. A fresh buffer for each frame keeps the collector busy. */
export function recycle(message: Message): void {
  const isFull = message.length === HEADER_BYTES + FULL_FRAME_BYTES;
  if (isFull && spares.length < MAX_SPARES) spares.push(message);
}

/** The payload shares the message's memory. */
export function unseal(message: Uint8Array): Envelope | undefined {
  if (message.length < HEADER_BYTES) return undefined;
  const view = viewOf(message);
  const payload = message.subarray(HEADER_BYTES);
  return { kind: view.getUint8(0), guest: view.getUint32(1), payload };
}

/** Changes the message in place, so that forwarding copies nothing. */
export function readdress(message: Uint8Array, guest: number): Uint8Array {
  viewOf(message).setUint32(1, guest);
  return message;
}

export function sealLeave(guest: number, reason: CloseReason): Message {
  const code = CLOSE_CODES[reason];
  return seal(Kind.leave, guest, [code >> 8, code & 0xff]);
}

export function reasonOf(code: number): CloseReason | undefined {
  return (Object.keys(CLOSE_CODES) as CloseReason[]).find((name) => CLOSE_CODES[name] === code);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
