// What the owner of a set did with Floe. It may grow, since each set records its own contents.
import assert from "node:assert/strict";
import { png } from "../../../worker/compose/testing/pictures.ts";
import { encodeText } from "../../../worker/state/text.ts";
import type { ModelServer, Step } from "../../model/server.ts";
import { type Engine, until } from "./engine.ts";
import { raiseLookout, type SignInServer } from "./lookout.ts";

// Old sets hold these, so they never change.
export const AGENT = { projectId: "default_project", agentId: "default_agent" };
export const MODEL_KEY = "sk-made-up-0123456789abcdef";
export const PASSPHRASE = "a made-up passphrase";
export const TITLE = "Tide tables";
export const SUMMARY = "The tides of Brest are in tides.csv.";
export const LAST_ANSWER = "The goal is met.";

export const call = (name: string, args: Record<string, unknown>) => ({ calls: [{ name, args }] });
const write = (file_path: string, content: string) => call("write_file", { file_path, content });

interface Servers {
  model: ModelServer;
  signIn: SignInServer;
}

/** Without a `workspace`, the engine makes one. Resolves to the conversation's id. */
export async function tellStory(engine: Engine, { model, signIn }: Servers, workspace?: string) {
  await equipProject(engine, model);
  await equipAgent(engine);
  await raiseLookout(engine, model, signIn);
  await runBenchmark(engine, model);
  return converse(engine, model, workspace);
}

export function addModel({ submit }: Engine, model: ModelServer) {
  return submit("model.save", {
    ...{ provider: "harbour", model_id: "pilot", client_type: "ant-messages" },
    ...{ base_url: model.baseUrl("ant-messages"), api_key: MODEL_KEY, context_window: 200_000 },
    pricing: { cache_read: 1, cache_write: 10, output: 100 },
  });
}

async function equipProject(engine: Engine, model: ModelServer): Promise<void> {
  const { submit } = engine;
  await addModel(engine, model);
  await submit("model.setEmbedding", {
    model: {
      ...{ provider: "buoy", model_id: "meanings", client_type: "openai-chat" },
      ...{ base_url: model.baseUrl("openai-chat"), api_key: MODEL_KEY },
    },
  });
  await submit("web.setSearch", { search: { provider: "tavily", api_key: "made-up-search-key" } });
  await submit("project.create", { name: "Estuary", project: "estuary" });
}

async function equipAgent({ submit }: Engine): Promise<void> {
  await submit("soul.set", { text: "Give heights in metres.\n" });
  await submit("agent.configure", { agent: AGENT, changes: [{ path: ["max_turns"], value: 40 }] });
  await submit("rules.change", { add: [{ kind: "command", pattern: "sort *" }], remove: [] });
  await submit("vault.set", { name: "TIDE_TOKEN", value: "made-up-vault-value-7364" });
  await submit("vault.share", { isShared: true });
  await submit("memory.add", { text: "The boat draws 1.8 m. 吃水一米八。" });
  const skill = "---\nname: tides\ndescription: Reads a tide table.\n---\n\nHigh water first.\n";
  await submit("skill.install", {
    source: { files: [{ path: "tides/SKILL.md", bytes: encodeText(skill) }] },
  });
  const almanac = "# Almanac\n\nSpring tides follow the new and the full moon.\n";
  await submit("knowledge.add", { name: "almanac.md", bytes: encodeText(almanac) });
  await submit("schedule.save", {
    ...{ agentId: AGENT.agentId, name: "morning", isNew: true },
    fields: {
      ...{ prompt: "Report the tides", enabled: true, period: "1d" },
      ...{ start_at: "2200-01-01T06:00:00", timezone: "Europe/Paris" },
    },
  });
}

async function runBenchmark({ submit, query }: Engine, model: ModelServer): Promise<void> {
  const benchmarkId = await submit("benchmark.save", { title: "Soundings", runs: 1 });
  const texts = { statement: "How deep is it?", rubric: "It is 12 m.", check: "", heldOut: false };
  await submit("case.save", { benchmarkId, ...texts });
  model.enqueue("About 11 m.", "Close.\nSCORE: 80");
  await submit("evaluation.start", { benchmarkId });
  await until("the benchmark's score", async () => {
    const { scoreboard, unfinished } = await query("benchmark.get", { benchmarkId });
    return scoreboard.evaluations.length > 0 && unfinished.length === 0;
  });
}

async function converse(engine: Engine, model: ModelServer, workspace?: string): Promise<string> {
  const { submit, query, idle } = engine;
  if (!workspace) await submit("workspace.create", { name: "Boathouse" });
  const opening = { workspace, approval_mode: "allow-all" };
  const { id: sessionId } = await submit("session.create", opening);
  await submit("session.update", { sessionId, title: TITLE, pinned: true });
  async function task(command: string, input: object, ...steps: Step[]): Promise<void> {
    model.enqueue(...steps);
    await submit(command, { sessionId, ...input });
    await idle(sessionId);
    assert.equal((await query("session.get", { sessionId })).lastOutcome, "completed", command);
  }

  await task(
    "session.send",
    { text: "Type up this chart 🌊", uploads: [{ name: "chart.png", bytes: png(8, 8) }] },
    { thinking: "It shows two tides.", ...write("tides.csv", "port,height\nBrest,6.1\n") },
    call("exec_command", { cmd: "grep -c , tides.csv | tee count.txt" }),
    "It is in tides.csv.",
  );
  await task(
    "session.send",
    { text: "Have it checked" },
    call("run_subagent", { description: "Check the table", prompt: "Check tides.csv" }),
    call("read_file", { file_path: "tides.csv" }),
    "Brest should be 6.4.",
    write("tides.csv", "port,height\nBrest,6.4\n"),
    "One height is corrected.",
  );
  await task("session.compact", {}, `[summary]${SUMMARY}[/summary]`);
  await task(
    "goal.start",
    { objective: "Write a notice" },
    write("notice.md", "High water is 6.4 m.\n"),
    "The notice is written.",
    (request) => {
      const [path] = /\/[^\s"]*GOAL\.yaml/.exec(request.messages.map(({ text }) => text).join(" "));
      return write(path, "objective: Write a notice\nstatus: complete\n");
    },
    LAST_ANSWER,
  );
  return sessionId;
}
