import { Kind, type Message, seal, unseal } from "../../envelope.ts";
import { Disconnected } from "../../link/error.ts";
import {
  Assembly,
  bytesIn,
  envelopesOf,
  type Letter,
  MAX_BATCH_ENTRIES,
  MAX_ENTRY_BYTES,
  type Reply,
  Request,
} from "../../link/mailbox-wire.ts";
import { dismiss, type End } from "../end.ts";

/** The socket is not read while this many requests are unanswered. */
const MAX_PENDING = 2;
/** A client pings every 15 s, so one with this much unread is not reading. */
const MAX_UNREAD_BYTES = 2 * 1024 * 1024;

export interface Answer extends Reply {
  entries?: Uint8Array[];
}

interface Service {
  /** The welcome waits for it. */
  ready: Promise<void>;
  answer(request: Letter<Request>): Promise<Answer>;
  onFault(fault: unknown): void;
}

/** One device's connection to a mailbox. Its requests are answered one by one, in order. */
export class Caller {
  readonly #requests = new Assembly(Request);
  #work: Promise<void>;
  #pending = 0;
  #owesNotice = false;

  constructor(
    private readonly socket: End,
    private readonly service: Service,
  ) {
    socket.on("message", (message) => this.#take(message));
    this.#work = service.ready
      .then(() => this.#send([seal(Kind.welcome)]))
      .catch((fault: unknown) => service.onFault(fault));
  }

  /** Changes that come while a notice waits for its turn share it. */
  notify(): void {
    if (this.#owesNotice) return;
    this.#owesNotice = true;
    this.#inTurn(() => {
      this.#owesNotice = false;
      return this.#send([seal(Kind.notice)]);
    });
  }

  #take(message: Buffer): void {
    const { socket } = this;
    if (socket.readyState !== socket.OPEN) return;
    const envelope = unseal(message);
    if (!envelope) return dismiss(socket, "malformed");
    if (envelope.kind === Kind.ping) {
      if (socket.bufferedAmount > MAX_UNREAD_BYTES) return dismiss(socket, "too_slow");
      return socket.send(message);
    }
    const request = this.#requests.add(envelope);
    if (!request) return;
    if (request instanceof Disconnected) {
      return dismiss(socket, request.code === "too_large" ? "too_large" : "malformed");
    }
    if (request.entries.length > MAX_BATCH_ENTRIES || bytesIn(request.entries) > MAX_ENTRY_BYTES) {
      return dismiss(socket, "too_large");
    }
    if (++this.#pending >= MAX_PENDING) socket.pause();
    this.#inTurn(async () => {
      const { entries, ...reply } = await this.service.answer(request);
      await this.#send(envelopesOf(reply, entries));
      if (--this.#pending < MAX_PENDING) socket.resume();
    });
  }

  #inTurn(job: () => Promise<void>): void {
    this.#work = this.#work
      .then(() => (this.socket.readyState === this.socket.OPEN ? job() : undefined))
      .catch((fault: unknown) => this.service.onFault(fault));
  }

  /** Resolves once the system has taken all of them, so a slow reader holds one reply at most. */
  #send(envelopes: Message[]): Promise<void> {
    return new Promise((resolve) => {
      for (const envelope of envelopes) {
        this.socket.send(envelope, envelope === envelopes.at(-1) ? () => resolve() : undefined);
      }
    });
  }
}
