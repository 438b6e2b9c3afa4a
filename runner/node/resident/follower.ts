import { type FSWatcher, mkdirSync, watch } from "node:fs";
import type { FeatureHost } from "../../../worker/index.ts";
import type { Client, EventOf, Topic } from "../../../worker/protocol/client/index.ts";
import { topicAfter } from "../../../worker/protocol/client/lasting.ts";
import { attempt, FloeError } from "../../../worker/protocol/failure.ts";
import { isForeignLock, locksFolder } from "../lock.ts";
import type { SharedTraceStore } from "../traces/shared.ts";

/** A process that is killed leaves its lock's file alone. */
const LOOK_MS = 30_000;
const SETTLE_MS = 100;

/** Keeps an engine abreast of what other processes do to the sessions of its data root. */
export class Follower {
  /** The engine's client. A command first locks its session, and brings it up to date. */
  readonly client: Client;
  #reopeners = new Map<() => void, string>();
  #looking: Promise<unknown> = Promise.resolve();
  #timer?: NodeJS.Timeout;
  #watcher?: FSWatcher;
  #isClosed = false;

  constructor(
    root: string,
    private readonly store: SharedTraceStore,
    private readonly sessions: FeatureHost["sessions"],
    private readonly engine: Client,
  ) {
    this.client = {
      submit: async (name, input, id) => {
        const held = await attempt(() => this.#holdFor(input));
        if (!held.ok) return held;
        return engine.submit(name, input, id).finally(held.value);
      },
      query: async (name, input) => {
        const sessionId = sessionIn(input);
        const isUnknown = sessionId !== undefined && !sessions.find(sessionId);
        if (isUnknown || name === "session.list") await this.look();
        return engine.query(name, input);
      },
      subscribe: (topic, listener) => this.#subscribe(topic, listener),
    };
    this.#lookIn(LOOK_MS);
    // Without a watcher, changes are only noticed later.
    void attempt(() => {
      mkdirSync(locksFolder(root), { recursive: true });
      this.#watcher = watch(locksFolder(root), { persistent: false }, (_change, name) => {
        if (name === null || isForeignLock(name)) this.#lookIn(SETTLE_MS);
      }).on("error", () => {});
    });
  }

  /** Locks a session until what it returns is called. Fails with `busy` or `no_session`. */
  async hold(sessionId: string): Promise<(now?: boolean) => void> {
    const { changed, release } = await this.store.hold(sessionId);
    if (!changed) return release;
    this.sessions.adopt(changed);
    for (const [reopen, id] of [...this.#reopeners]) if (id === sessionId) reopen();
    // Its writer died, and whoever ended that process did not mean the task to go on.
    await this.sessions.get(sessionId).closeAbandoned();
    return release;
  }

  /** Never rejects. */
  look(): Promise<unknown> {
    const takeIn = async (): Promise<void> => {
      const { changed, gone } = await this.store.survey();
      if (this.#isClosed) return;
      for (const { id } of changed) await attempt(async () => (await this.hold(id))(true));
      for (const id of gone) await attempt(() => this.sessions.remove(id));
    };
    return (this.#looking = this.#looking.then(() => attempt(takeIn)));
  }

  close(): Promise<unknown> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#watcher?.close();
    return this.#looking;
  }

  #lookIn(ms: number): void {
    clearTimeout(this.#timer);
    if (this.#isClosed) return;
    this.#timer = setTimeout(() => {
      this.#lookIn(LOOK_MS);
      void this.look();
    }, ms).unref();
  }

  async #holdFor(input: unknown): Promise<(() => void) | undefined> {
    const sessionId = sessionIn(input);
    // A session that has stored nothing yet is nobody else's.
    if (sessionId === undefined || this.sessions.find(sessionId)?.journal.storedLength === 0)
      return;
    return this.hold(sessionId).catch((thrown: unknown) => {
      // The engine has its own answer to that, and a second deletion is no error.
      if (thrown instanceof FloeError && thrown.code === "no_session") return undefined;
      throw thrown;
    });
  }

  /** A session that is taken in anew has none of the subscribers of the one that it replaces. */
  #subscribe(first: Topic, listener: (event: EventOf<Topic>) => void): () => void {
    let topic = first;
    const open = (): (() => void) =>
      this.engine.subscribe(topic, (event) => {
        topic = topicAfter(topic, event);
        listener(event);
      });
    let close = open();
    const reopen = (): void => {
      close();
      close = open();
    };
    if ("sessionId" in first) this.#reopeners.set(reopen, first.sessionId);
    return () => {
      this.#reopeners.delete(reopen);
      close();
    };
  }
}

function sessionIn(input: unknown): string | undefined {
  const { sessionId } = (input ?? {}) as { sessionId?: unknown };
  return typeof sessionId === "string" && sessionId.length <= 100 ? sessionId : undefined;
}
