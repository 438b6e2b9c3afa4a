// What an engine holds, in words that do not depend on how it is stored. Each set keeps the answer
// of the version that wrote it. When a query changes, mend this file and leave the sets alone.
import { createHash } from "node:crypto";
import { readTar } from "../../../worker/protocol/archive/index.ts";
import { decodeText } from "../../../worker/state/text.ts";
import type { Engine } from "./engine.ts";
import { GREETINGS, LOOKOUT, optimisationsOf, UNDERSTUDY } from "./lookout.ts";
import { AGENT, TITLE } from "./story.ts";

const digest = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 16);

export async function findConversation({ query }: Engine) {
  return (await query("session.list")).find(({ settings }) => settings.title === TITLE);
}

async function messagesIn(engine: Engine) {
  const { id, subagents } = await findConversation(engine);
  return {
    conversation: await linesOf(engine, id),
    subagents: await Promise.all(subagents.map((subagent) => linesOf(engine, subagent.id))),
  };
}

async function linesOf({ query }: Engine, sessionId: string): Promise<string[]> {
  const records = await query("session.records", { sessionId });
  return records
    .filter(({ type }) => type === "model_msg")
    .map(({ payload: { type, role, name, image_url, ...more } }) => {
      const said = more.text ?? more.thinking ?? more.arguments ?? more.output ?? digest(image_url);
      return `${name ?? role} ${type}: ${said}`;
    });
}

async function standingOf(engine: Engine) {
  const { settings, spending, goal } = await findConversation(engine);
  const { pinned, model, approval_mode } = settings;
  return { pinned, model, approval_mode, spending, goal: [goal.objective, goal.finished.outcome] };
}

async function filesIn(engine: Engine) {
  const place = { sessionId: (await findConversation(engine)).id };
  const entries = await engine.query("file.walk", { place, path: "", except: [] });
  const paths = entries.filter(({ kind }) => kind === "file").map(({ path }) => path);
  const contents = await engine.query("file.read", { place, paths });
  return Object.fromEntries(paths.map((path, at) => [path, decodeText(contents[at])]));
}

/** Every change that can be rewound, with the text that it replaced. */
async function changesIn(engine: Engine) {
  const { id: sessionId } = await findConversation(engine);
  const { turns } = await engine.query("rewind.history", { sessionId });
  const changes = turns.flatMap((turn) => turn.changes);
  const earlier = async ({ hash }) =>
    decodeText(await engine.query("replay.content", { sessionId, hash }));
  return Promise.all(
    changes.map(async ({ path, before }) => ({ path, was: before ? await earlier(before) : null })),
  );
}

async function agentIn({ query, latest }: Engine) {
  const notes = (await query("memory.list")).flatMap((scope) => scope.notes);
  const { schedules } = await latest("schedules");
  return {
    agents: (await query("agent.list")).map(({ name }) => name),
    soul: await query("soul.get"),
    maxTurns: (await query("agent.config", { agent: AGENT })).written.max_turns,
    memory: notes.map(({ text }) => text),
    skill: (await query("skill.text", { name: "tides" })).text,
    schedules: schedules.map(({ name, fields }) => ({ name, ...fields })),
  };
}

async function projectIn({ query }: Engine) {
  const { hits } = await query("knowledge.search", { query: "full moon" });
  const { benchmark, scoreboard } = await query("benchmark.get", { benchmarkId: "soundings" });
  return {
    models: (await query("model.list")).map(({ provider, model_id, clientType, pricing }) => {
      return { provider, model_id, clientType, pricing };
    }),
    rules: await query("rules.list"),
    knowledge: hits.map(({ name, text }) => ({ name, text })),
    benchmark: benchmark.title,
    scores: scoreboard.evaluations.map(({ score, cases }) => ({
      score,
      notes: cases.flatMap(({ runs }) => runs.map(({ note }) => note)),
    })),
  };
}

async function setUpIn({ query }: Engine) {
  const { documents } = await query("knowledge.list");
  return {
    projects: await query("project.list"),
    workspaces: (await query("workspace.list")).named,
    search: (await query("web.settings")).search.provider,
    embedding: (await query("model.embedding")).model_id,
    vectors: documents.map(({ name, hasVectors }) => ({ name, hasVectors })),
  };
}

/** All that runs by itself, and whether it may. */
export async function runnablesOf({ query }: Engine, agent = LOOKOUT) {
  const { servers } = await query("mcp.list", { agent });
  const extensions = await query("extension.list", agent);
  return {
    servers: servers.map(({ name, address, state }) => {
      return { name, address, isApproved: state !== "needs_approval" };
    }),
    hooks: (await query("hooks.list", { agent })).hooks,
    extensions: extensions.map(({ name, files, state }) => ({ name, files, state })),
  };
}

async function approvalsIn(engine: Engine) {
  const { schedules } = await engine.latest("schedules");
  return {
    given: await runnablesOf(engine, LOOKOUT),
    awaited: await runnablesOf(engine, UNDERSTUDY),
    schedules: schedules.map(({ status }) => status),
  };
}

async function improvementIn(engine: Engine) {
  const { query } = engine;
  const snapshots = {};
  for (const { name } of await query("snapshot.list", { agent: LOOKOUT })) {
    const entries = await readTar(await query("snapshot.export", { agent: LOOKOUT, name }));
    const files = entries.filter(({ kind }) => kind === "file");
    snapshots[name] = Object.fromEntries(
      files.map(({ path, bytes }) => [path, digest(decodeText(bytes))]),
    );
  }
  const [{ ending, rounds }] = await optimisationsOf(engine);
  const { scoreboard } = await query("benchmark.get", GREETINGS);
  return {
    snapshots,
    ending,
    rounds: rounds.map(({ from, to, outcome, summary }) => ({ from, to, outcome, summary })),
    scores: scoreboard.evaluations.map(({ score }) => score),
  };
}

async function secretsIn({ query }: Engine) {
  const { servers } = await query("mcp.list", { agent: LOOKOUT });
  return {
    servers: servers.map(({ name, values, isSignedIn }) => ({ name, values, isSignedIn })),
    hasSearchKey: (await query("web.settings")).search.hasKey,
    isVaultShared: await query("vault.isShared"),
    keys: (await query("model.list")).map(({ maskedKey }) => maskedKey),
    vault: await query("vault.list"),
  };
}

const PARTS = {
  messages: messagesIn,
  standing: standingOf,
  files: filesIn,
  changes: changesIn,
  agent: agentIn,
  project: projectIn,
  setUp: setUpIn,
  approvals: approvalsIn,
  improvement: improvementIn,
  secrets: secretsIn,
};

export type Part = keyof typeof PARTS;
export const ALL_PARTS = Object.keys(PARTS) as Part[];

export async function contentsOf(engine: Engine, parts = ALL_PARTS) {
  const contents = {};
  for (const part of parts) contents[part] = await PARTS[part](engine);
  return contents;
}
