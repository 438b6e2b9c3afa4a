// Calls over a channel, from either end. A call is a JSON request, bytes both ways, and a JSON reply.
import { z } from "zod";
import { concat } from "./bytes.ts";
import { Channel, MAX_PAYLOAD_BYTES, type Wire } from "./channel.ts";
import { describe, Disconnected, LinkError } from "./error.ts";
import type { Secured } from "./noise.ts";
import { Pulse } from "./pulse.ts";
import { CREDIT_STEP, Stream } from "./stream.ts";

const Frame = {
  request: 1,
  reply: 2,
  /** A leading part of a request or reply that is too long for one frame. */
  piece: 3,
  data: 4,
  /** The caller has sent all of its data. */
  end: 5,
  cancel: 6,
  /** The call's reader has taken another `CREDIT_STEP`. */
  credit: 7,
  /** Another `CREDIT_STEP` of data and pieces has arrived, whether or not it has been read. */
  arrived: 8,
};

/** All that can be on its way at once. Short requests and replies do not wait for it. */
const WINDOW_BYTES = 2 * 1024 * 1024;
export const MAX_JSON_BYTES = 16 * 1024 * 1024;
const MAX_OPEN_CALLS = 1024;

const requestSchema = z.object({ method: z.string(), input: z.unknown().optional() });
const replySchema = z.object({
  value: z.unknown().optional(),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
});
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
/** Shared, since making an error costs as much as the rest of a short call. */
const OVER: Error = new LinkError("cancelled", "The call is over.");

export interface CallOptions {
  signal?: AbortSignal;
  body?: Uint8Array;
  /** The other end is held back while a promise that this returns is pending. */
  onData?: (chunk: Uint8Array) => unknown;
}

/** A handler's side of a call. */
export interface Exchange {
  /** Aborts when the caller cancels or the connection is lost. */
  readonly signal: AbortSignal;
  /** Reads the caller's `body`. */
  read(take: (chunk: Uint8Array) => unknown): Promise<void>;
  /** Waits for credit. Up to `MAX_PAYLOAD_BYTES` arrive as one chunk. */
  send(bytes: Uint8Array): Promise<void>;
}

export type Handler = (method: string, input: unknown, exchange: Exchange) => unknown;

export class Peer {
  readonly channel: Channel;
  readonly closed: Promise<Disconnected>;

  readonly #streams = new Map<number, Stream>();
  readonly #pieces = new Map<number, Uint8Array[]>();
  readonly #room = new Pulse();
  #pieceBytes = 0;
  #window = WINDOW_BYTES;
  #arrived = 0;
  #lastCall: number;
  #lost?: Disconnected;

  constructor(
    role: "guest" | "host",
    wire: Wire,
    secured: Secured,
    private readonly handle: Handler,
  ) {
    // A guest's calls are odd and a host's are even.
    this.#lastCall = role === "guest" ? 1 : 2;
    let onClosed: (error: Disconnected) => void;
    this.closed = new Promise((resolve) => (onClosed = resolve));
    this.channel = new Channel(wire, secured, {
      onFrame: (type, call, payload) => this.#take(type, call, payload),
      onClose: (error) => {
        this.#lost = error;
        for (const stream of this.#streams.values()) this.#drop(stream, error);
        onClosed(error);
      },
    });
  }

  /** Rejects with the handler's `LinkError`, with `Disconnected`, or with the signal's reason. */
  async call(method: string, input?: unknown, options: CallOptions = {}): Promise<unknown> {
    const { signal, body, onData = () => {} } = options;
    signal?.throwIfAborted();
    if (this.#lost) throw this.#lost;
    const stream = this.#open((this.#lastCall += 2));
    const cancel = (): void => this.#drop(stream, signal?.reason as Error);
    signal?.addEventListener("abort", cancel);
    try {
      await this.#sendJson(Frame.request, stream, { method, input });
      // A failed upload also fails the read, or the handler replied without waiting for it.
      if (body) this.#upload(stream, body).catch(() => {});
      await this.#read(stream, onData);
      const { value, error } = replySchema.parse(stream.reply);
      if (error) throw new LinkError(error.code, error.message);
      return value;
    } finally {
      signal?.removeEventListener("abort", cancel);
      if (stream.reply === undefined) this.channel.send(Frame.cancel, stream.call);
      this.#drop(stream);
    }
  }

  close(): void {
    this.channel.close(new Disconnected("closed"));
  }

  #take(type: number, call: number, payload: Uint8Array): void {
    const stream = this.#streams.get(call);
    switch (type) {
      case Frame.request:
        if (stream) throw new Error("The call is already open.");
        return void this.#answer(call, requestSchema.parse(this.#json(call, payload)));
      case Frame.reply: {
        const reply = this.#json(call, payload);
        if (!stream) return;
        // It has all arrived, so losing the connection can no longer fail it.
        this.#streams.delete(call);
        stream.reply = reply;
        return stream.end();
      }
      case Frame.piece:
        this.#keepPiece(call, payload);
        return this.#acknowledge(payload);
      case Frame.data:
        stream?.push(payload);
        return this.#acknowledge(payload);
      case Frame.end:
        return stream?.end();
      case Frame.cancel:
        this.#takePieces(call);
        return stream && this.#drop(stream, new LinkError("cancelled", "The call was cancelled."));
      case Frame.credit:
        if (stream) stream.credit += CREDIT_STEP;
        return this.#room.fire();
      case Frame.arrived:
        this.#window += CREDIT_STEP;
        return this.#room.fire();
      default:
        throw new Error("There is no such frame.");
    }
  }

  async #answer(call: number, { method, input }: z.infer<typeof requestSchema>): Promise<void> {
    const stream = this.#open(call);
    try {
      if (this.#streams.size > MAX_OPEN_CALLS) {
        throw new LinkError("busy", `At most ${MAX_OPEN_CALLS} calls can be open at once.`);
      }
      const value = await this.handle(method, input, {
        get signal() {
          return stream.signal;
        },
        read: (take) => this.#read(stream, take),
        send: (bytes) => this.#pour(Frame.data, stream, bytes),
      });
      await this.#sendJson(Frame.reply, stream, { value });
    } catch (thrown) {
      // A cancelled reply may have left pieces at the other end.
      await this.#sendJson(Frame.reply, stream, { error: describe(thrown) }).catch(() =>
        this.channel.send(Frame.cancel, call),
      );
    }
    this.#streams.delete(call);
  }

  #open(call: number): Stream {
    const stream = new Stream(call);
    this.#streams.set(call, stream);
    return stream;
  }

  #drop(stream: Stream, error = OVER): void {
    this.#streams.delete(stream.call);
    stream.fail(error);
    this.#room.fire();
  }

  #read(stream: Stream, take: (chunk: Uint8Array) => unknown): Promise<void> {
    return stream.read(take, () => this.channel.send(Frame.credit, stream.call));
  }

  async #upload(stream: Stream, body: Uint8Array): Promise<void> {
    await this.#pour(Frame.data, stream, body);
    this.channel.send(Frame.end, stream.call);
  }

  async #sendJson(type: number, stream: Stream, value: object): Promise<void> {
    const bytes = encoder.encode(JSON.stringify(value));
    if (bytes.length > MAX_JSON_BYTES) {
      throw new LinkError("too_large", `A message can be at most ${MAX_JSON_BYTES >> 20} MiB.`);
    }
    const leading = Math.max(0, bytes.length - MAX_PAYLOAD_BYTES);
    if (leading > 0) await this.#pour(Frame.piece, stream, bytes.subarray(0, leading));
    if (stream.failure) throw stream.failure;
    this.channel.send(type, stream.call, bytes.subarray(leading));
  }

  async #pour(type: number, stream: Stream, bytes: Uint8Array): Promise<void> {
    const needsCredit = type === Frame.data;
    for (let offset = 0; offset < bytes.length;) {
      if (stream.failure) throw stream.failure;
      if (this.#window <= 0 || (needsCredit && stream.credit <= 0)) {
        await this.#room.next();
        continue;
      }
      const payload = bytes.subarray(offset, (offset += MAX_PAYLOAD_BYTES));
      this.#window -= payload.length;
      if (needsCredit) stream.credit -= payload.length;
      this.channel.send(type, stream.call, payload);
    }
  }

  #acknowledge(payload: Uint8Array): void {
    this.#arrived += payload.length;
    if (this.#arrived < CREDIT_STEP) return;
    this.#arrived -= CREDIT_STEP;
    this.channel.send(Frame.arrived, 0);
  }

  #json(call: number, last: Uint8Array): unknown {
    const pieces = this.#takePieces(call);
    return JSON.parse(decoder.decode(pieces.length > 0 ? concat([...pieces, last]) : last));
  }

  #keepPiece(call: number, payload: Uint8Array): void {
    // An empty one would take memory without counting.
    if (payload.length === 0) throw new Error("A piece is empty.");
    this.#pieceBytes += payload.length;
    if (this.#pieceBytes > 2 * MAX_JSON_BYTES) throw new Error("Too much is unfinished.");
    const pieces = this.#pieces.get(call) ?? [];
    pieces.push(payload);
    this.#pieces.set(call, pieces);
  }

  #takePieces(call: number): Uint8Array[] {
    const pieces = this.#pieces.get(call) ?? [];
    this.#pieces.delete(call);
    for (const piece of pieces) this.#pieceBytes -= piece.length;
    return pieces;
  }
}
