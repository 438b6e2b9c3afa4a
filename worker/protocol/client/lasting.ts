import { type Failure, type Result, toFailure } from "../failure.ts";
import type { Client, EventOf, Topic } from "./index.ts";

/** `Client` without callbacks. Whoever carries it hands events to `LastingClient.deliver`. */
export interface EngineCalls {
  submit(name: string, input: unknown, id: string): Promise<Result<unknown>>;
  query(name: string, input: unknown): Promise<Result<unknown>>;
  subscribe(subscription: number, topic: Topic): unknown;
  unsubscribe(subscription: number): unknown;
}

interface Subscription {
  topic: Topic;
  listener: (event: EventOf<Topic>) => void;
}

interface Call {
  send(engine: EngineCalls): Promise<Result<unknown>>;
  settle(result: Result<unknown>): void;
}

/** The topic that goes on after `event`. Any other than a session's starts with its whole state. */
export function topicAfter(topic: Topic, event: EventOf<Topic>): Topic {
  if (topic.name !== "session" || event.type !== "records" || event.unsaved) return topic;
  return { ...topic, from: event.start + event.records.length };
}

/**
 * A `Client` that outlives its engine. When a new one is used, unanswered calls are sent again
 * under the same ids, and subscriptions go on from the last stored record that they saw.
 */
export class LastingClient implements Client {
  #engine?: EngineCalls;
  #unanswered = new Set<Call>();
  #subscriptions = new Map<number, Subscription>();
  #nextSubscription = 0;

  submit: Client["submit"] = (name, input, id = crypto.randomUUID()) =>
    this.#call((engine) => engine.submit(name, input, id));

  query: Client["query"] = (name, input) => this.#call((engine) => engine.query(name, input));

  subscribe: Client["subscribe"] = (topic, listener) => {
    const id = this.#nextSubscription++;
    this.#subscriptions.set(id, { topic, listener });
    this.#engine?.subscribe(id, topic);
    return () => {
      if (this.#subscriptions.delete(id)) this.#engine?.unsubscribe(id);
    };
  };

  /** Answers the calls that are waiting with `error`. Subscriptions stay. */
  failCalls(error: Failure): void {
    for (const call of this.#unanswered) call.settle({ ok: false, error });
  }

  /** Goes on with an engine that is at hand. The one before must be gone. */
  moveTo(client: Client): void {
    const closers = new Map<number, () => void>();
    const calls = client as Pick<EngineCalls, "submit" | "query">;
    this.use({
      submit: (name, input, id) => calls.submit(name, input, id),
      query: (name, input) => calls.query(name, input),
      subscribe: (id, topic) =>
        closers.set(
          id,
          client.subscribe(topic, (event) => this.deliver(id, event)),
        ),
      unsubscribe(id) {
        closers.get(id)?.();
        closers.delete(id);
      },
    });
  }

  /** Without an engine, calls wait. */
  protected use(engine: EngineCalls | undefined): void {
    this.#engine = engine;
    if (!engine) return;
    for (const [id, { topic }] of this.#subscriptions) engine.subscribe(id, topic);
    for (const call of this.#unanswered) this.#send(call, engine);
  }

  protected deliver(id: number, event: EventOf<Topic>): void {
    const subscription = this.#subscriptions.get(id);
    if (!subscription) return;
    subscription.topic = topicAfter(subscription.topic, event);
    subscription.listener(event);
  }

  #call<Value>(send: Call["send"]): Promise<Result<Value>> {
    return new Promise((resolve) => {
      const call: Call = {
        send,
        settle: (result) => {
          this.#unanswered.delete(call);
          resolve(result as Result<Value>);
        },
      };
      this.#unanswered.add(call);
      if (this.#engine) this.#send(call, this.#engine);
    });
  }

  #send(call: Call, engine: EngineCalls): void {
    call.send(engine).then(
      (result) => call.settle(result),
      (thrown: unknown) => call.settle({ ok: false, error: toFailure(thrown) }),
    );
  }
}
