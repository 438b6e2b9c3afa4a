// A client's side: what concerns a session with a home elsewhere goes to that home.
import { z } from "zod";
import { describe, Disconnected } from "../../../../relay/link/error.ts";
import type { Peer } from "../../../../relay/link/peer.ts";
import type { Right } from "../../../../relay/link/terms.ts";
import type { FeatureHost } from "../../../feature.ts";
import type { Client, SessionEvent, Topic } from "../../../protocol/client/index.ts";
import { isServed, type Kind, sessionIdIn } from "../../../protocol/client/rights.ts";
import { type Failure, type Result, unwrap } from "../../../protocol/failure.ts";
import type { Directory } from "./directory.ts";
import type { HomeLink } from "./home-link.ts";
import { Watch } from "./watch.ts";
import { ask, listen } from "./wire.ts";

type Listener = (event: never) => void;

/** They answer something that is under way, so they wait out a gap, and never go later. */
const URGENT = ["session.approve", "session.stop"];
const MOVE_TRIES = 10;
const MOVE_PAUSE_MS = 300;
const LABELS = ["sessionId", "title", "pinned", "archived"];
const NOT_ITS_OWN = {
  code: "forbidden",
  message: "Only a device with full access can delete another device's conversation.",
};
const NOT_ARRIVED = {
  code: "not_arrived",
  message:
    "This conversation has not synced to this device yet. Delete it once it has, or where it runs.",
};
const pageSchema = z.object({ before: z.number().default(0) });

/** A subscription to a topic of one session. */
interface Follower {
  sessionId: string;
  watch?: Watch;
  /** Turns to where the session now is. */
  aim(): void;
}

export class Detour {
  readonly #followers = new Set<Follower>();

  constructor(
    private readonly host: FeatureHost,
    private readonly directory: Directory,
    private readonly links: ReadonlyMap<string, HomeLink>,
    private readonly ownRights: Right[],
  ) {}

  /** What comes from a home has the types that its own engine promised. */
  get client(): Client {
    return {
      submit: (name, input, id = crypto.randomUUID()) =>
        this.#command(name, input, id, () => this.host.routing.local.submit(name, input, id)),
      query: async (name, input) => {
        if (name === "session.list") return this.#list();
        return (await this.#query(name, input)) ?? this.host.routing.local.query(name, input);
      },
      subscribe: (topic, listener) => this.#subscribe(topic, listener),
    } as Client;
  }

  /** Called when a session, or without one any link, has changed. */
  reconsider(sessionId?: string): void {
    for (const follower of this.#followers) {
      if (sessionId === undefined || follower.sessionId === sessionId) follower.aim();
    }
  }

  #linkFor(kind: Kind, name: string, input: unknown): HomeLink | undefined {
    const sessionId = isServed(kind, name) ? sessionIdIn(input) : undefined;
    return sessionId === undefined
      ? undefined
      : this.links.get(this.directory.homeOf(sessionId) ?? "");
  }

  async #command(
    name: string,
    input: unknown,
    id: string,
    submitHere: () => Promise<Result<unknown>>,
  ): Promise<Result<unknown>> {
    const error = name === "session.delete" && this.#objectionToDeleting(sessionIdIn(input) ?? "");
    if (error) return { ok: false, error };
    let link = this.#linkFor("command", name, input);
    // A copy keeps a new title or the like until its home is back.
    if (!link || (!link.peer && name === "session.update" && isLabelling(input)))
      return submitHere();
    const sent = name === "session.approve" ? this.#withSeen(input as object) : input;
    const request = { kind: "command", name, input: sent, id } as const;
    for (let tries = MOVE_TRIES; link; tries--) {
      const result = await settle(link.command(request, URGENT.includes(name)));
      if (result.ok || result.error.code !== "not_home" || tries === 0) return result;
      // The session is on its way to another home.
      await this.host.clock.sleep(MOVE_PAUSE_MS);
      link = this.#linkFor("command", name, input);
    }
    return submitHere();
  }

  /** A deletion that cannot sync would leave the home to list the conversation again. */
  #objectionToDeleting(sessionId: string): Failure | undefined {
    if (!this.links.has(this.directory.homeOf(sessionId) ?? "")) return undefined;
    if (!this.ownRights.includes("shell")) return NOT_ITS_OWN;
    return this.directory.copyOf(sessionId) ? undefined : NOT_ARRIVED;
  }

  #withSeen(answer: { seen?: number }): object {
    const sessionId = sessionIdIn(answer) ?? "";
    const copy = this.directory.copyOf(sessionId);
    const watched = [...this.#followers].filter((follower) => follower.sessionId === sessionId);
    const { length = 0 } = this.directory.newerThan(copy, sessionId) ?? copy ?? {};
    const known = Math.max(length, ...watched.map(({ watch }) => watch?.next ?? 0));
    return { ...answer, seen: answer.seen ?? known };
  }

  /** Gives nothing where the copy is to answer. */
  async #query(name: string, input: unknown): Promise<Result<unknown> | undefined> {
    const peer = this.#linkFor("query", name, input)?.peer;
    if (!peer || (name === "session.page" && this.#hasPage(input))) return undefined;
    try {
      return { ok: true, value: await ask(peer, { kind: "query", name, input }) };
    } catch (thrown) {
      const error = describe(thrown);
      return thrown instanceof Disconnected || error.code === "not_home"
        ? undefined
        : { ok: false, error };
    }
  }

  /** The copy opens at once, and its subscription brings the rest. */
  #hasPage(input: unknown): boolean {
    const copy = this.directory.copyOf(sessionIdIn(input) ?? "");
    return copy !== undefined && (pageSchema.safeParse(input).data?.before ?? 0) <= copy.length;
  }

  async #list(): Promise<Result<unknown>> {
    const copies = unwrap(await this.host.routing.local.query("session.list", {}));
    return { ok: true, value: this.directory.merge(copies) };
  }

  #subscribe(topic: Topic, listener: Listener): () => void {
    const tell = listener as (event: unknown) => void;
    if (topic.name === "app") return this.directory.subscribe(tell);
    const sessionId = isServed("topic", topic.name) ? sessionIdIn(topic) : undefined;
    if (sessionId === undefined) return this.host.routing.local.subscribe(topic, tell);

    const { close, ...aiming } =
      topic.name === "session" ? this.#watch(topic, tell) : this.#follow(topic, tell);
    const follower = { sessionId, ...aiming };
    this.#followers.add(follower);
    follower.aim();
    return () => {
      this.#followers.delete(follower);
      close();
    };
  }

  #watch(
    topic: Topic & { name: "session" },
    listener: (event: SessionEvent) => void,
  ): { watch: Watch; aim: () => void; close: () => void } {
    const { sessions, routing } = this.host;
    const watch = new Watch(topic.from, listener);
    const rest = (): typeof topic => ({ ...topic, from: watch.next });
    const aim = (): void => {
      const peer = this.#linkFor("topic", topic.name, topic)?.peer;
      watch.feed("copy", sessions.find(topic.sessionId), (take) =>
        routing.local.subscribe(rest(), take),
      );
      watch.feed("home", peer, (take) =>
        subscribeAt(peer, rest, (event: SessionEvent) => {
          take(event);
          // What was watched is then in the copy, for a fork. The mailbox makes good any failure.
          if (event.type !== "records" || event.unsaved) return;
          sessions.homes.receive(topic.sessionId, event).catch(() => {});
        }),
      );
    };
    return { watch, aim, close: () => watch.close() };
  }

  /** Any other topic begins with its whole state, so it has one source at a time. */
  #follow(
    topic: Topic,
    listener: (event: unknown) => void,
  ): { aim: () => void; close: () => void } {
    let open: { peer?: Peer; close(): void } | undefined;
    const aim = (): void => {
      const peer = this.#linkFor("topic", topic.name, topic)?.peer;
      if (open && open.peer === peer) return;
      open?.close();
      const close = peer
        ? subscribeAt(peer, () => topic, listener)
        : this.host.routing.local.subscribe(topic, listener);
      open = { peer, close };
    };
    return { aim, close: () => open?.close() };
  }
}

/** It lasts as long as the connection, whose loss its link reports. */
function subscribeAt(peer: Peer | undefined, topic: () => Topic, listener: Listener): () => void {
  const closed = new AbortController();
  async function keepListening(at: Peer): Promise<never> {
    for (;;) {
      const input = topic();
      await listen(
        at,
        { kind: "topic", name: input.name, input },
        listener as (event: unknown) => void,
        closed.signal,
      );
    }
  }
  if (peer) keepListening(peer).catch(() => {});
  return () => closed.abort();
}

function isLabelling(input: unknown): boolean {
  return Object.entries(input as object).every(
    ([key, value]) => value === undefined || LABELS.includes(key),
  );
}

function settle(work: Promise<unknown>): Promise<Result<unknown>> {
  return work.then(
    (value) => ({ ok: true, value }),
    (thrown: unknown) => ({ ok: false, error: describe(thrown) }),
  );
}
