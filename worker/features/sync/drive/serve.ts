// A home's side: the client protocol for another member, within its rights.
import { z } from "zod";
import type { Handler } from "../../../../relay/link/peer.ts";
import type { Right } from "../../../../relay/link/terms.ts";
import type { FeatureHost, LiveSession } from "../../../feature.ts";
import { type AppEvent, commands, queries, type Topic } from "../../../protocol/client/index.ts";
import type { Operation } from "../../../protocol/client/operation.ts";
import {
  type Kind,
  type Need,
  needOf,
  isServed,
  sessionIdIn,
} from "../../../protocol/client/rights.ts";
import type { Member } from "../../../protocol/client/sync.ts";
import { FloeError, type Result, unwrap } from "../../../protocol/failure.ts";
import { oneAtATime } from "../../../protocol/one-at-a-time.ts";
import type { SessionSummary } from "../../../protocol/summary.ts";
import { type Answer, answerOnce } from "./answer.ts";
import { confine } from "./confine.ts";
import { METHOD, readRequest, reply, type Request, stream } from "./wire.ts";

export interface Guest extends Pick<Member, "name"> {
  /** Asked for each call. */
  rights(): Promise<Right[]>;
}

type Of<K extends Kind> = Extract<Request, { kind: K }>;

/** By name, since the rights table has checked what the types would. */
interface Untyped {
  submit(name: string, input: unknown, id: string): Promise<Result<unknown>>;
  query(name: string, input: unknown): Promise<Result<unknown>>;
}

const OPERATIONS: Record<"command" | "query", Record<string, Operation>> = {
  command: commands,
  query: queries,
};
const topicKey = z.object({ sessionId: z.string(), from: z.int().min(0).default(0) });

export function serve(
  host: FeatureHost,
  guest: Guest,
  /** Whether this device is the session's home, and syncs it. */
  isOwn: (summary: SessionSummary) => boolean,
): Handler {
  const { local } = host.routing;
  const engine = local as Untyped;
  /** Calls are let in one by one, so that a terminal's keys keep their order. */
  const inTurn = oneAtATime();

  function sessionOf(input: unknown): LiveSession {
    const session = host.sessions.find(sessionIdIn(input) ?? "");
    if (session && isOwn(session.journal.summary)) return session;
    throw new FloeError(
      "not_home",
      "The conversation does not run on that device. Try again once both have synced.",
    );
  }

  async function admit(
    { kind, name, input }: Of<"command" | "query">,
    rights: Right[],
  ): Promise<LiveSession> {
    const schema = isServed(kind, name) ? OPERATIONS[kind][name]?.input : undefined;
    if (!schema) throw refusal("never");
    const parsed = schema.safeParse(input);
    if (!parsed.success) {
      throw new FloeError("bad_input", parsed.error.issues[0]?.message ?? "Bad input.");
    }
    const need = needOf(kind, name, parsed.data);
    demand(need, rights);
    const session = sessionOf(parsed.data);
    if (name.startsWith("file.")) await confine(session.runtime, parsed.data as object);
    if (need === "prompt" && !rights.includes("shell")) await restrain(session);
    return session;
  }

  /** Words steer the model, so one who may not allow a call must not be able to cause it either. */
  async function restrain(session: LiveSession): Promise<void> {
    const root = host.sessions.find(session.journal.summary.parentId ?? "") ?? session;
    if (root.journal.summary.settings.restrained_for !== undefined) return;
    await root.record({ type: "session_update", restrained_for: guest.name });
  }

  async function carryOut(request: Of<"command">, rights: Right[]): Promise<unknown> {
    const { name, input, id } = request;
    const session = await admit(request, rights);
    if (name !== "session.approve") return unwrap(await engine.submit(name, input, id));
    const give = async (): Promise<void> => {
      // The trace tells whether it has been given, and a restarted task may be asking again.
      unwrap(await engine.submit(name, input, crypto.randomUUID()));
    };
    return answerOnce(session, { seen: 0, ...(input as Omit<Answer, "seen">) }, give);
  }

  function subscribe({ name, input }: Of<"topic">, listener: (event: object) => void): () => void {
    if (name === "app") {
      return local.subscribe({ name }, (event) => {
        const shown = ownPart(event, isOwn);
        if (shown) listener(shown);
      });
    }
    const key = topicKey.parse(input);
    const { journal } = sessionOf(key);
    return local.subscribe({ ...key, name } as Topic, (event) => {
      if (isOwn(journal.summary)) listener(event);
    });
  }

  return async (method, opening, exchange) => {
    if (method !== METHOD) throw refusal("never");
    const rights = await inTurn(() => guest.rights());
    demand("view", rights);
    const request = await readRequest(opening, exchange);
    switch (request.kind) {
      case "rights":
        return reply(exchange, rights);
      case "command":
        return reply(exchange, await carryOut(request, rights));
      case "query":
        await admit(request, rights);
        return reply(exchange, unwrap(await engine.query(request.name, request.input)));
      case "topic":
        demand(needOf("topic", request.name, request.input), rights);
        return stream(exchange, (listener) => subscribe(request, listener));
    }
  };
}

function ownPart(
  event: AppEvent,
  isOwn: (summary: SessionSummary) => boolean,
): AppEvent | undefined {
  switch (event.type) {
    case "snapshot":
      return { type: "snapshot", sessions: event.sessions.filter(isOwn) };
    case "session":
      return isOwn(event.session) ? event : undefined;
    case "session_deleted":
      return event;
    default:
      return undefined;
  }
}

function demand(need: Need | "never", rights: Right[]): void {
  if (need === "never" || !rights.includes(need === "prompt" ? "chat" : need)) throw refusal(need);
}

const REFUSALS: Record<Need | "never", string> = {
  never: "This can only be done on the device that the conversation runs on.",
  view: "That device does not let this one in. Pair the two under Devices.",
  chat: "This device may only view. It takes the right to chat.",
  prompt: "This device may only view. It takes the right to chat.",
  shell: "This device may not run commands or change files. That needs full access.",
};

function refusal(need: Need | "never"): FloeError {
  return new FloeError("forbidden", REFUSALS[need]);
}
