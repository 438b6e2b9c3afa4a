import { expect, onTestFinished, vi } from "vitest";
import type { Responder, Step } from "../../../e2e/model/script.ts";
import { type ModelServerOptions, startModelServer } from "../../../e2e/model/server.ts";
import { shrinkOnNode } from "../../../runner/node/shrink-image.ts";
import { systemClock } from "../../clock.ts";
import type { Clock, Files, LinkPorts, OpenRuntime } from "../../ports.ts";
import { unwrap } from "../../protocol/failure.ts";
import type { ClientType } from "../../protocol/model.ts";
import { Transcript } from "../../protocol/transcript.ts";
import { createMemoryFiles } from "../../state/memory-files.ts";
import { MOUNTED_GROUND, mountGround } from "../../state/mounts.ts";
import { encodeText } from "../../state/text.ts";
import { type EnginePorts, startEngine } from "../engine.ts";
import { MemoryStore } from "./memory-store.ts";

export const AGENT_STATE = "/default_project/agents/default_agent/agent_state";

export const run = (cmd: string) => ({ name: "exec_command", args: { cmd } });
export const read = (file_path: string) => ({ name: "read_file", args: { file_path } });
export const write = (file_path: string, content: string) => ({
  name: "write_file",
  args: { file_path, content },
});

export const delegate = (prompt: string, more = {}) => ({
  name: "run_subagent",
  args: { description: prompt, prompt, ...more },
});

/** A script for each conversation, found by how its first message ends. */
export const byPrompt =
  (scripts: Record<string, Step[]>): Responder =>
  (request) => {
    const name = Object.keys(scripts).find((key) => request.messages[0].text.endsWith(key));
    const step = scripts[name].shift();
    return typeof step === "function" ? step(request) : step;
  };

export const until = <T>(check: () => T) => vi.waitUntil(check, { timeout: 60_000, interval: 2 });

export interface RigOptions extends ModelServerOptions {
  protocol?: ClientType;
  store?: MemoryStore;
  files?: Files;
  agentConfig?: string;
  /** What the model's entry claims, when that is not its real `contextWindow`. */
  listedWindow?: number;
  /** What the noting shell prints for these lines. */
  prints?: Record<string, string>;
  /** In place of the shell that takes notes. */
  openRuntime?: OpenRuntime;
  /** Retry waits are skipped unless this is set. */
  holdsRetries?: boolean;
  minutesLater?: number;
  link?: LinkPorts;
  /** In place of the rig's own. */
  ports?: Partial<EnginePorts>;
}

/** The real engine, tools and adapters, on a scripted model and a shell that only takes notes. */
export async function startRig(options: RigOptions = {}) {
  const {
    protocol = "openai-chat",
    store = new MemoryStore(),
    files = createMemoryFiles(),
  } = options;
  const model = await startModelServer(options);
  onTestFinished(async () => {
    await model.close();
    expect(model.rejections).toEqual([]);
  });

  const entry = (id: string) => `
    [[models]]
    provider = "custom"
    model_id = "${id}"
    sync = false
    client_type = "${protocol}"
    base_url = "${model.baseUrl(protocol)}"
    context_window = ${options.listedWindow ?? options.contextWindow ?? 200_000}
    pricing = { unit = "usd_per_mtok", cache_read = 1, cache_write = 10, output = 100 }`;
  const config = `default_model = { provider = "custom", model_id = "a" }${entry("a")}${entry("b")}`;
  await files.write("/default_project/.project_config.toml", encodeText(config));
  if (options.agentConfig !== undefined) {
    await files.write(`${AGENT_STATE}/system_config.yaml`, encodeText(options.agentConfig));
  }

  const waits: number[] = [];
  const clock: Clock = {
    now: () => Date.now() + (options.minutesLater ?? 0) * 60_000,
    sleep(ms, signal) {
      const isRetry = ms >= 1000 && ms <= 30_000;
      if (!isRetry) return systemClock.sleep(ms, signal);
      waits.push(ms);
      return systemClock.sleep(options.holdsRetries ? Infinity : 0, signal);
    },
  };

  const shell = createNotingShell(files, options.prints);
  const engine = await startEngine({
    store,
    files,
    clock,
    fetch,
    shrinkImage: shrinkOnNode,
    link: options.link,
    openRuntime: options.openRuntime ?? shell.openRuntime,
    ...options.ports,
  });

  /** Most tests have one session. */
  const id = () => [...store.summaries.keys()][0];
  const summary = () => store.summaries.get(id());
  const records = () => store.traces.get(id());
  const payloads = (type: string) =>
    records()
      .map((record) => record.payload)
      .filter((payload) => "type" in payload && payload.type === type);
  const command = async (name, input = {}) =>
    unwrap(await engine.submit(name, { sessionId: id(), ...input }));
  const idle = () => until(() => summary().task === undefined);

  return {
    ...{ engine, model, store, files, shell, waits },
    ...{ id, summary, records, payloads, command, idle },
    items: () => new Transcript().applyRecords({ start: 0, records: records() }),
    start: (text = "Go", settings = {}) => command("session.start", { text, ...settings }),
    /** Waits for the nth approval request, and returns it. */
    question: (nth = 1) => until(() => payloads("approval_request")[nth - 1]),
    async ask(text = "Go", settings = {}) {
      await command(id() ? "session.send" : "session.start", { text, ...settings });
      await idle();
    },
  };
}

/** A command prints its own line. One that starts with "hold" runs until released or killed. */
function createNotingShell(files: Files, prints: Record<string, string> = {}) {
  const ran: string[] = [];
  const held = new Map<string, () => void>();
  const openRuntime: OpenRuntime = (ground) => ({
    id: "offline",
    about: { platform: "test", osVersion: "", shell: "none" },
    ground: MOUNTED_GROUND,
    files: mountGround(files, ground),
    start({ line }, onOutput) {
      let kill = () => {};
      ran.push(line);
      onOutput(prints[line] ?? `ran ${line}`);
      const exited = new Promise<number>((resolve) => {
        kill = () => resolve(137);
        if (line.startsWith("hold")) held.set(line, () => resolve(0));
        else resolve(0);
      });
      return { exited, kill };
    },
  });
  return { openRuntime, ran, release: (line: string) => held.get(line)() };
}
