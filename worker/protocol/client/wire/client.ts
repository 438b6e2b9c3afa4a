import { type Failure, type Result, toFailure } from "../../failure.ts";
import { type EngineCalls, LastingClient } from "../lasting.ts";
import {
  decode,
  encode,
  type Send,
  versionMismatch,
  WIRE_VERSION,
  type WireEnd,
  type WireReply,
  type WireRequest,
} from "./messages.ts";

export interface ConnectOptions {
  /** Told of a version mismatch, a refused subscription, or a message that cannot be read. */
  onError?: (error: Failure) => void;
  maxLength?: number;
}

/** A `Client` over one connection after another. Between two, its calls wait. */
export class WireClient extends LastingClient {
  #current?: EngineCalls;

  /** Takes the place of the connection before. */
  connect(send: Send, { onError, maxLength }: ConnectOptions = {}): WireEnd {
    const waiting = new Map<string, ((result: Result<unknown>) => void)[]>();
    // A failure to send is the connection's end, after which the request goes out again.
    const post = (request: WireRequest): void =>
      void send(encode(request, maxLength)).catch(() => {});
    const call = (request: WireRequest & { id: string }): Promise<Result<unknown>> =>
      new Promise((resolve) => {
        post(request);
        waiting.set(request.id, [...(waiting.get(request.id) ?? []), resolve]);
      });
    let queries = 0;
    const engine: EngineCalls = {
      submit: (name, input, id) => call({ type: "submit", id, name, input }),
      query: (name, input) => call({ type: "query", id: `query ${queries++}`, name, input }),
      subscribe: (id, topic) => post({ type: "subscribe", id: String(id), topic }),
      unsubscribe: (id) => post({ type: "unsubscribe", id: String(id) }),
    };

    const fail = (error: Failure): void => {
      if (error.code === "version") this.failCalls(error);
      onError?.(error);
    };
    const take = (reply: WireReply): void => {
      if (reply.type === "event") return this.deliver(Number(reply.id), reply.event);
      if (reply.type === "error") return fail(reply.error);
      if (reply.type === "hello") {
        if (reply.version !== WIRE_VERSION) fail(versionMismatch(reply.version));
        return;
      }
      const { type: _type, id, ...result } = reply;
      const callers = waiting.get(id);
      waiting.delete(id);
      if (callers) for (const resolve of callers) resolve(result);
      else if (!result.ok) fail(result.error);
    };

    post({ type: "hello", version: WIRE_VERSION });
    this.use((this.#current = engine));
    return {
      receive: (text) => {
        if (this.#current !== engine) return;
        try {
          take(decode(text, maxLength) as WireReply);
        } catch (thrown) {
          fail(toFailure(thrown));
        }
      },
      end: () => {
        if (this.#current === engine) this.use((this.#current = undefined));
      },
    };
  }
}
