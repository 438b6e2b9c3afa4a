import { type CloseReason, type Envelope, Kind, sealLeave } from "../envelope.ts";
import { Backoff } from "./backoff.ts";
import { Disconnected } from "./error.ts";
import { Invitations } from "./invitations.ts";
import { type Dial, logIn, type RelaySocket } from "./socket.ts";
import { type Reception, Visit } from "./visit.ts";

/** A relay has its own limit, but is not trusted to keep it. */
const MAX_VISITS = 64;

export interface HostOptions extends Reception {
  dial: Dial;
  relay: string;
  /** Proves to the relay that the room is this host's. */
  token: Uint8Array;
  signal: AbortSignal;
  /** Called with nothing on reaching the relay, and with the reason on each failure. */
  onRelay?(problem?: Disconnected): void;
}

/** Keeps a room open on a relay until `signal` aborts, and receives its guests. It listens on no port. */
export class Host {
  readonly invitations = new Invitations();
  readonly #visits = new Map<number, Visit>();
  readonly #backoff = new Backoff();

  constructor(private readonly options: HostOptions) {
    void this.#keepOpen();
  }

  async #keepOpen(): Promise<void> {
    const { signal } = this.options;
    while (!signal.aborted) {
      const problem = await this.#connect();
      for (const guest of this.#visits.keys()) this.#end(guest, problem);
      if (problem.code !== "closed") this.options.onRelay?.(problem);
      await this.#backoff.wait(signal);
    }
  }

  /** Resolves when the socket has closed. */
  #connect(): Promise<Disconnected> {
    return new Promise((resolve) => {
      const socket: RelaySocket = logIn({
        ...this.options,
        kind: Kind.host,
        key: this.options.token,
        onEnvelope: (envelope) => this.#take(socket, envelope),
        onClose: resolve,
      });
    });
  }

  #take(socket: RelaySocket, { kind, guest, payload }: Envelope): void {
    if (kind === Kind.welcome) {
      this.#backoff.reset();
      this.options.onRelay?.();
    } else if (kind === Kind.leave) {
      this.#end(guest, new Disconnected("cut"));
    } else if (kind === Kind.data) {
      (this.#visits.get(guest) ?? this.#receive(socket, guest))?.receive(payload);
    }
  }

  #receive(socket: RelaySocket, guest: number): Visit | undefined {
    const sendAway = (reason: CloseReason): void => {
      socket.send(sealLeave(guest, reason));
      this.#end(guest, new Disconnected(reason));
    };
    if (this.#visits.size >= MAX_VISITS) {
      sendAway("room_full");
      return undefined;
    }
    const visit = new Visit({ ...socket, guest, sendAway }, this.options, this.invitations);
    this.#visits.set(guest, visit);
    return visit;
  }

  #end(guest: number, error: Disconnected): void {
    const visit = this.#visits.get(guest);
    this.#visits.delete(guest);
    visit?.end(error);
  }
}
