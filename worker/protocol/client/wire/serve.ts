import { attempt, type Failure, FloeError, type Result, toFailure } from "../../failure.ts";
import type { Client, EventOf, Topic } from "../index.ts";
import { type EngineCalls, topicAfter } from "../lasting.ts";
import {
  decode,
  encode,
  requestSchema,
  type Send,
  versionMismatch,
  WIRE_VERSION,
  type WireEnd,
  type WireReply,
  type WireRequest,
} from "./messages.ts";
import { Outbox } from "./outbox.ts";

/** Calls and subscriptions together, on one connection. */
const MAX_OPEN = 512;
/** A long trace goes out in several events, so that it fits and can be held back. */
const RECORDS_PER_EVENT = 50;

export type Asked = Extract<WireRequest, { type: "submit" | "query" | "subscribe" }>;

export interface ServeOptions {
  /** Refuses a request by throwing a `FloeError`. Its input has not been checked yet. */
  vet?: (request: Asked) => void | Promise<void>;
  /** The longest message either way, in characters. */
  maxLength?: number;
}

/** Answers one connection. Requests begin in the order in which they came. */
export function serveClient(client: Client, send: Send, options: ServeOptions = {}): WireEnd {
  const { vet, maxLength } = options;
  const calls = client as Pick<EngineCalls, "submit" | "query">;
  const outbox = new Outbox(send);
  const subscriptions = new Map<string, AbortController>();
  let turn = Promise.resolve();
  let pending = 0;
  let isOver = false;

  function reply(message: WireReply): void {
    if (isOver) return;
    try {
      outbox.send(encode(message, maxLength));
    } catch (thrown) {
      refuse("id" in message ? message.id : undefined, toFailure(thrown));
    }
  }

  function refuse(id: unknown, error: Failure): void {
    const isNamed = typeof id === "string" && id.length <= 200;
    reply(isNamed ? { type: "result", id, ok: false, error } : { type: "error", error });
  }

  /** A slow reader's topic is dropped, and opened again at its cursor when there is room. */
  function follow(id: string, first: Topic, ended: AbortSignal): void {
    let topic = first;
    let isPaused = false;
    const close = client.subscribe(topic, (event) => {
      for (const part of partsOf(event)) {
        if (isPaused || ended.aborted) return;
        isPaused = outbox.isFull;
        if (isPaused) return void resume();
        topic = topicAfter(topic, part);
        reply({ type: "event", id, event: part });
      }
    });
    ended.addEventListener("abort", close);

    async function resume(): Promise<void> {
      await outbox.room();
      ended.removeEventListener("abort", close);
      close();
      if (!ended.aborted) follow(id, topic, ended);
    }
  }

  function unsubscribe(id: string): void {
    subscriptions.get(id)?.abort();
    subscriptions.delete(id);
  }

  function end(): void {
    isOver = true;
    for (const id of subscriptions.keys()) unsubscribe(id);
  }

  /** Resolves once it has begun. */
  async function begin(request: Asked): Promise<{ answer?: Promise<Result<unknown>> }> {
    await outbox.room();
    await vet?.(request);
    if (request.type === "submit") {
      return { answer: calls.submit(request.name, request.input, request.id) };
    }
    if (isOver) return {};
    if (request.type === "query") return { answer: calls.query(request.name, request.input) };
    const ended = new AbortController();
    unsubscribe(request.id);
    subscriptions.set(request.id, ended);
    follow(request.id, request.topic, ended.signal);
    return {};
  }

  function take(request: WireRequest): void {
    if (request.type === "hello") {
      if (request.version === WIRE_VERSION) return;
      refuse(undefined, versionMismatch(request.version));
      return end();
    }
    const { id } = request;
    if (request.type === "unsubscribe") return void (turn = turn.then(() => unsubscribe(id)));
    if (pending + subscriptions.size >= MAX_OPEN) {
      throw new FloeError("busy", `A connection has at most ${MAX_OPEN} requests open.`);
    }
    pending++;
    const begun = turn.then(() => begin(request));
    turn = attempt(() => begun).then(() => {});
    void begun
      .then(({ answer }) => answer)
      .then((result) => result && reply({ type: "result", id, ...result }))
      .catch((thrown: unknown) => refuse(id, toFailure(thrown)))
      .finally(() => pending--);
  }

  function receive(text: string): void {
    if (isOver) return;
    let message: unknown;
    try {
      message = decode(text, maxLength);
      const parsed = requestSchema.safeParse(message);
      if (parsed.success) return take(parsed.data);
      const { path = [], message: reason = "" } = parsed.error.issues[0] ?? {};
      throw new FloeError("bad_input", `${path.join(".") || "message"}: ${reason}`);
    } catch (thrown) {
      refuse((message as { id?: unknown } | null | undefined)?.id, toFailure(thrown));
    }
  }

  reply({ type: "hello", version: WIRE_VERSION });
  return { receive, end };
}

function* partsOf(event: EventOf<Topic>): Generator<EventOf<Topic>> {
  if (event.type !== "records") {
    yield event;
    return;
  }
  for (let offset = 0; offset < event.records.length; offset += RECORDS_PER_EVENT) {
    const records = event.records.slice(offset, offset + RECORDS_PER_EVENT);
    yield { ...event, start: event.start + offset, records };
  }
}
