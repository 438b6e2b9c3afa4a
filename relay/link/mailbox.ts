import { type Envelope, Kind } from "../envelope.ts";
import { Backoff } from "./backoff.ts";
import { concat } from "./bytes.ts";
import { Disconnected } from "./error.ts";
import {
  Assembly,
  envelopesOf,
  type Heads,
  type Letter,
  LOG_ID,
  MAILBOX_VERSION,
  MailboxError,
  MAX_BATCH_ENTRIES,
  MAX_ENTRY_BYTES,
  MAX_PASS_BYTES,
  Reply,
  type Request,
} from "./mailbox-wire.ts";
import { type Dial, logIn, type RelaySocket } from "./socket.ts";

export { type Heads, MailboxError, MAX_ENTRY_BYTES } from "./mailbox-wire.ts";

/** Requests on their way at once. The rest wait here, in order. */
const WINDOW = 8;
const MAX_CALLS = 4096;

export interface MailboxOptions {
  dial: Dial;
  relay: string;
  /** 32 secret bytes. The relay names the space by their hash, and their holders may do anything in it. */
  token: Uint8Array;
  /** The operator's pass, for a relay that asks for one before it starts a space. */
  pass?: string;
  /** Closes the mailbox, and fails every call that is under way. */
  signal: AbortSignal;
  /** The heads may have changed. It is also called on each connection, and for one's own writes. */
  onChange?(): void;
  /** Called with nothing on reaching the relay, and with `away` or `version` on each failure. */
  onRelay?(problem?: MailboxError): void;
}

interface Call {
  body: Request;
  entries: Uint8Array[];
  resolve(reply: Letter<Reply>): void;
  reject(error: MailboxError): void;
}

/**
 * One space at a relay: opaque logs that only grow. It reconnects by itself. Between tries, calls
 * fail at once, and `onChange` says when to try again. The relay may lie in any answer.
 */
export class Mailbox {
  readonly #backoff = new Backoff();
  readonly #waiting: Call[] = [];
  readonly #sent: Call[] = [];
  #socket?: RelaySocket;
  #problem?: MailboxError;

  constructor(private readonly options: MailboxOptions) {
    void this.#keepOpen();
  }

  /** A space that was never written to, has expired or was wiped has no logs. */
  async heads(): Promise<Heads> {
    const { heads } = (await this.#call({ op: "heads" })).body;
    if (heads) return heads;
    const error = new Disconnected("malformed");
    this.#socket?.close(error);
    throw new MailboxError("away", error.message);
  }

  /**
   * Stores entries durably as numbers `at`, `at + 1`… of a log, which starts at 0. Those that are
   * there already must be identical. After a failure, the first few may have been stored.
   */
  async append(log: string, at: number, entries: Uint8Array[]): Promise<void> {
    for (const batch of batchesOf(entries)) {
      await this.#call({ op: "append", log, at }, batch);
      at += batch.length;
    }
  }

  /** The next page of entries, the first being number `from`. It is empty past the log's end. */
  async read(log: string, from: number): Promise<Uint8Array<ArrayBuffer>[]> {
    return (await this.#call({ op: "read", log, from })).entries;
  }

  /** Erases a log, if it is there, and frees its room. */
  async drop(log: string): Promise<void> {
    await this.#call({ op: "drop", log });
  }

  /** Ends the wait before the next try to connect. */
  retry(): void {
    this.#backoff.skip();
  }

  #call(body: Request, entries: Uint8Array[] = []): Promise<Letter<Reply>> {
    return new Promise((resolve, reject) => {
      if (this.#problem) throw this.#problem;
      if ("log" in body && !LOG_ID.test(body.log)) {
        throw new MailboxError("refused", "A log's id is 16 to 64 letters, digits, - or _.");
      }
      if (this.#waiting.length >= MAX_CALLS) {
        throw new MailboxError("refused", "Too many requests are waiting for the relay.");
      }
      this.#waiting.push({ body, entries, resolve, reject });
      this.#sendMore();
    });
  }

  #sendMore(): void {
    if (!this.#socket) return;
    for (const call of this.#waiting.splice(0, WINDOW - this.#sent.length)) {
      this.#sent.push(call);
      for (const envelope of envelopesOf(call.body, call.entries)) this.#socket.send(envelope);
    }
  }

  async #keepOpen(): Promise<void> {
    const { signal } = this.options;
    do {
      this.#problem = undefined;
      const problem = await this.#connect();
      if (!signal.aborted) this.options.onRelay?.(problem);
      await this.#backoff.wait(signal);
    } while (!signal.aborted);
  }

  /** Resolves when the socket has closed. */
  #connect(): Promise<MailboxError> {
    const { token, pass } = this.options;
    const passBytes = new TextEncoder().encode(pass).subarray(0, MAX_PASS_BYTES);
    const replies = new Assembly(Reply);
    return new Promise((resolve) => {
      const socket: RelaySocket = logIn({
        ...this.options,
        kind: Kind.mailbox,
        key: concat([Uint8Array.of(MAILBOX_VERSION), token, passBytes]),
        onEnvelope: (envelope) => this.#take(socket, replies, envelope),
        onClose: (error) => resolve(this.#lose(error)),
      });
    });
  }

  #take(socket: RelaySocket, replies: Assembly<Reply>, envelope: Envelope): void {
    if (envelope.kind === Kind.ping) return;
    if (envelope.kind === Kind.notice) return this.options.onChange?.();
    if (envelope.kind === Kind.welcome) {
      this.#socket = socket;
      this.#sendMore();
      this.options.onRelay?.();
      return this.options.onChange?.();
    }
    const reply = replies.add(envelope);
    if (reply instanceof Disconnected) return socket.close(reply);
    if (!reply) return;
    const call = this.#sent.shift();
    const { failure } = reply.body;
    if (failure) call?.reject(new MailboxError(failure.code, failure.message));
    else call?.resolve(reply);
    // Not at the welcome: a relay that fails each request would be called back without a pause.
    this.#backoff.reset();
    this.#sendMore();
  }

  #lose({ code, message }: Disconnected): MailboxError {
    // A relay from before the mailbox takes this login for a malformed one.
    const isOtherVersion = code === "relay_version" || (code === "malformed" && !this.#socket);
    const problem = isOtherVersion
      ? new MailboxError("version", new Disconnected("relay_version").message)
      : new MailboxError("away", message);
    this.#socket = undefined;
    this.#problem = problem;
    for (const call of [...this.#sent.splice(0), ...this.#waiting.splice(0)]) call.reject(problem);
    return problem;
  }
}

function batchesOf(entries: Uint8Array[]): Uint8Array[][] {
  const batches: Uint8Array[][] = [];
  let room = 0;
  for (const entry of entries) {
    if (entry.length > MAX_ENTRY_BYTES) {
      throw new MailboxError("refused", `An entry holds at most ${MAX_ENTRY_BYTES} bytes.`);
    }
    const last = batches.at(-1);
    if (last && last.length < MAX_BATCH_ENTRIES && entry.length <= room) {
      last.push(entry);
    } else {
      batches.push([entry]);
      room = MAX_ENTRY_BYTES;
    }
    room -= entry.length;
  }
  return batches;
}
