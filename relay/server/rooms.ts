import { Kind, reasonOf, seal } from "../envelope.ts";
import type { Cluster } from "./cluster.ts";
import { dismiss, type End, forward } from "./end.ts";
import type { Limits } from "./limits.ts";
import { Room } from "./room.ts";

/** A room lives at its host's relay. Guests who arrive at another are passed through to it. */
export class Rooms {
  readonly #rooms = new Map<string, { room: Room; withdraw?: () => void }>();

  constructor(
    private readonly limits: Limits,
    private readonly cluster?: Cluster,
  ) {}

  get size(): number {
    return this.#rooms.size;
  }

  /** A host that comes back replaces its old socket, which may not have been seen to die. */
  open(name: string, host: End): void {
    this.#remove(name)?.close("replaced");
    const room = new Room(host, this.limits);
    const welcome = (): void => host.send(seal(Kind.welcome));
    if (!this.cluster) welcome();
    const withdraw = this.cluster?.offer(name, {
      onKnown: welcome,
      onGuest: (guest) => room.admit(guest),
      onTaken: () => this.#remove(name)?.close("replaced"),
    });
    this.#rooms.set(name, { room, withdraw });
    host.on("close", () => {
      if (this.#rooms.get(name)?.room === room) this.#remove(name);
    });
  }

  join(name: string, guest: End): void {
    const here = this.#rooms.get(name);
    if (here) return here.room.admit(guest);
    if (!this.cluster) return dismiss(guest, "host_absent");
    const tunnel = this.cluster.join(name);
    const { pauseBytes } = this.limits;
    guest.on("message", (message) => forward(message, guest, tunnel, pauseBytes));
    tunnel.on("message", (message) => forward(message, tunnel, guest, pauseBytes));
    guest.on("close", () => dismiss(tunnel, "dropped"));
    tunnel.on("close", (code) => dismiss(guest, reasonOf(code) ?? "dropped"));
  }

  #remove(name: string): Room | undefined {
    const found = this.#rooms.get(name);
    this.#rooms.delete(name);
    found?.withdraw?.();
    return found?.room;
  }
}
