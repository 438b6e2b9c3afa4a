// A client's side: what concerns a session with a home elsewhere goes to that home.
import { z } from "zod";
import { describe, Disconnected } from "../../../../relay/link/error.ts";
import type { Right } from "../../../../relay/link/terms.ts";
import type { FeatureHost } from "../../../feature.ts";
import type { Client, Topic } from "../../../protocol/client/index.ts";
import { isServed, type Kind, sessionIdIn } from "../../../protocol/client/rights.ts";
import { type Failure, type Result, unwrap } from "../../../protocol/failure.ts";
import type { Directory } from "./directory.ts";
import { Followers } from "./followers.ts";
import type { HomeLink } from "./home-link.ts";
import { ask } from "./wire.ts";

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

export class Detour {
  readonly followers: Followers;

  constructor(
    private readonly host: FeatureHost,
    private readonly directory: Directory,
    private readonly links: ReadonlyMap<string, HomeLink>,
    private readonly ownRights: Right[],
  ) {
    // A home refuses a subscription until it has taken the session up.
    this.followers = new Followers(host, (id) =>
      directory.isArriving(id) ? undefined : this.#linkTo(id)?.peer,
    );
  }

  /** What comes from a home has the types that its own engine promised. */
  get client(): Client {
    return {
      submit: (name, input, id = crypto.randomUUID()) =>
        this.#command(name, input, id, () => this.host.routing.local.submit(name, input, id)),
      query: async (name, input) => {
        if (name === "session.list") return this.#list();
        return (await this.#query(name, input)) ?? this.host.routing.local.query(name, input);
      },
      subscribe: (topic, listener) => this.#subscribe(topic, listener as (event: unknown) => void),
    } as Client;
  }

  #linkTo(sessionId: string): HomeLink | undefined {
    return this.links.get(this.directory.homeOf(sessionId) ?? "");
  }

  #linkFor(kind: Kind, name: string, input: unknown): HomeLink | undefined {
    const sessionId = isServed(kind, name) ? sessionIdIn(input) : undefined;
    return sessionId === undefined ? undefined : this.#linkTo(sessionId);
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
    if (!this.#linkTo(sessionId)) return undefined;
    if (!this.ownRights.includes("shell")) return NOT_ITS_OWN;
    return this.directory.copyOf(sessionId) ? undefined : NOT_ARRIVED;
  }

  #withSeen(answer: { seen?: number }): object {
    const sessionId = sessionIdIn(answer) ?? "";
    const { length = 0 } = this.directory.latestOf(sessionId) ?? {};
    const known = Math.max(length, this.followers.seenOf(sessionId));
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

  #subscribe(topic: Topic, listener: (event: unknown) => void): () => void {
    if (topic.name === "app") return this.directory.subscribe(listener);
    const sessionId = isServed("topic", topic.name) ? sessionIdIn(topic) : undefined;
    if (sessionId === undefined) return this.host.routing.local.subscribe(topic, listener);
    return this.followers.subscribe(sessionId, topic, listener);
  }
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
