import { type CloseReason, Kind, readdress, reasonOf, seal, unseal, viewOf } from "../envelope.ts";
import { dismiss, type End, forward } from "./end.ts";
import type { Limits } from "./limits.ts";

/** A host and its guests. It lasts as long as the host's socket. */
export class Room {
  readonly #guests = new Map<number, End>();
  #lastGuest = 0;

  constructor(
    private readonly host: End,
    private readonly limits: Limits,
  ) {
    host.on("message", (message) => this.#fromHost(message));
    host.on("close", () => this.#guests.forEach((guest) => dismiss(guest, "host_absent")));
  }

  admit(guest: End): void {
    if (this.#guests.size >= this.limits.guestsPerRoom) return dismiss(guest, "room_full");
    const number = (this.#lastGuest = (this.#lastGuest + 1) >>> 0);
    this.#guests.set(number, guest);
    guest.on("message", (message) => this.#fromGuest(guest, number, message));
    guest.on("close", () => {
      if (this.#guests.delete(number)) this.host.send(seal(Kind.leave, number));
    });
    guest.send(seal(Kind.welcome));
  }

  close(reason: CloseReason): void {
    dismiss(this.host, reason);
    this.#guests.forEach((guest) => dismiss(guest, "host_absent"));
  }

  #fromGuest(guest: End, number: number, message: Buffer): void {
    if (guest.readyState !== guest.OPEN) return;
    if (unseal(message)?.kind !== Kind.data) return dismiss(guest, "malformed");
    forward(readdress(message, number), guest, this.host, this.limits.pauseBytes);
  }

  #fromHost(message: Buffer): void {
    const envelope = unseal(message);
    const guest = envelope && this.#guests.get(envelope.guest);
    if (envelope?.kind === Kind.data) {
      if (guest) this.#deliver(guest, readdress(message, 0));
    } else if (envelope?.kind === Kind.ping) {
      this.#deliver(this.host, message);
    } else if (envelope?.kind === Kind.leave && envelope.payload.length === 2) {
      this.#guests.delete(envelope.guest);
      if (guest) dismiss(guest, reasonOf(viewOf(envelope.payload).getUint16(0)) ?? "dropped");
    } else {
      this.close("malformed");
    }
  }

  /** A host serves many guests, so it is never paused for a slow one. */
  #deliver(receiver: End, message: Uint8Array): void {
    if (receiver.bufferedAmount > this.limits.behindBytes) dismiss(receiver, "too_slow");
    else receiver.send(message);
  }
}
