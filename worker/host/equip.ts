// Makes, from an agent's files, what a session and its tasks start with.
import type { Feature, LiveSession } from "../feature.ts";
import type { Journal } from "../loop/journal.ts";
import type { Task } from "../loop/task.ts";
import type { ReadyCall, Toolbox, ToolResult } from "../loop/toolbox.ts";
import type { Ground, Model, Runtime } from "../ports.ts";
import { FloeError } from "../protocol/failure.ts";
import { isWithin } from "../protocol/paths.ts";
import type { SessionSummary } from "../protocol/summary.ts";
import { type SessionMeta, TRACE_FORMAT_VERSION, type TraceRecord } from "../protocol/trace.ts";
import { ensureAgent, readAgentConfig } from "../state/agent.ts";
import {
  agentDirectory,
  type AgentRef,
  agentStateDirectory,
  scratchpadDirectory,
  temporaryWorkspace,
} from "../state/layout.ts";
import { buildPrompt } from "../state/prompt.ts";
import { readVault, type Vault } from "../state/vault.ts";
import { builtinTools, createToolbox, type Tool } from "../tools/index.ts";
import { Mask } from "../tools/mask.ts";
import { toolWithoutSecrets } from "../tools/secrets.ts";
import type { Services } from "./services.ts";

type Placed = AgentRef & Pick<SessionSummary, "id" | "workspace" | "scratchpad">;

export function groundOf(session: Placed): Ground {
  const { id, workspace, scratchpad = scratchpadDirectory(session, id) } = session;
  const ground = { workspace, agentState: agentStateDirectory(session), scratchpad };
  return isWithin(scratchpad, agentDirectory(session)) ? ground : { ...ground, guest: id };
}

export async function newSessionMeta(
  services: Services,
  agent: AgentRef,
  model: Model,
  chosen: Partial<Pick<SessionSummary, "workspace" | "runtime" | "scratchpad">> = {},
): Promise<SessionMeta> {
  const { files, openRuntime, clock } = services;
  const id = `session-${localStamp(clock.now())}-${crypto.randomUUID().slice(0, 8)}`;
  const workspace = chosen.workspace ?? temporaryWorkspace(agent, id);
  const ground = groundOf({ ...agent, id, workspace, scratchpad: chosen.scratchpad });
  const runtime = openRuntime(ground, chosen.runtime);
  if (chosen.runtime !== undefined && runtime.id !== chosen.runtime) {
    throw new FloeError("no_runtime", `There is no runtime "${chosen.runtime}". Choose another.`);
  }
  await ensureAgent(files, agent);
  if (chosen.workspace === undefined) await files.makeDirectory(workspace);

  return segmentMeta(services, { ...agent, id, workspace }, model, runtime);
}

/** Opens another segment of a session, with the prompt as the agent's files give it now. */
export async function nextSegmentMeta(
  services: Services,
  { journal, runtime }: LiveSession,
): Promise<SessionMeta> {
  const { summary } = journal;
  const [last] = await journal.read(summary.segmentStart, summary.segmentStart + 1);
  const model = await services.models.open(summary.settings.model, summary.projectId);
  const meta = await segmentMeta(services, summary, model, runtime);
  return last?.type === "session_meta" ? { ...last.payload, ...meta } : meta;
}

/** The current segment, as one with another prompt and other tools repeats it. */
export async function repeatableRecords(journal: Journal): Promise<TraceRecord[]> {
  const { segmentStart, length } = journal.summary;
  return (await journal.read(segmentStart + 1, length)).filter(
    ({ type, payload }) => type !== "event_msg" || payload.type !== "tool_list_ready",
  );
}

async function segmentMeta(
  { files, rootPath = "", clock, features }: Services,
  session: Placed,
  model: Model,
  runtime: Runtime,
): Promise<SessionMeta> {
  const { config } = await readAgentConfig(files, session);
  const sections: Record<string, string> = {};
  for (const feature of features) {
    Object.assign(sections, await feature.promptSections?.({ session, runtime, config }));
  }
  const facts = {
    agent: session,
    sessionId: session.id,
    model: model.ref,
    runtime,
    rootPath,
    date: localStamp(clock.now()).slice(0, 10),
    sections,
  };
  // A command may have written a secret into a file that the prompt takes in.
  const mask = new Mask(await readVault(files, session));
  return {
    session_id: session.id,
    ...model.ref,
    model_context_window: model.contextWindow,
    system_prompt: mask.apply(await buildPrompt(files, config, facts)),
    agent_state: rootPath + agentStateDirectory(session),
    workspace: session.workspace,
    format_version: TRACE_FORMAT_VERSION,
    project_id: session.projectId,
    agent_id: session.agentId,
    runtime: runtime.id,
  };
}

export async function gatherTools(
  { features }: Pick<Services, "features">,
  session: LiveSession,
  stopped: AbortSignal,
): Promise<Tool[]> {
  const added = await Promise.all(features.map(async (one) => one.tools?.(session, stopped) ?? []));
  return [...builtinTools, ...added.flat()];
}

export async function equipTask(
  { files, clock, features, models }: Services,
  session: LiveSession,
  vault: Vault,
  stopped: AbortSignal,
): Promise<Pick<Task, "toolbox" | "limits"> & { problem?: string }> {
  const { config, problem } = await readAgentConfig(files, session.journal.summary);
  const { runtime } = session;
  const all = await gatherTools({ features }, session, stopped);
  const tools = all.filter(({ name }) => !config.tools.disabled.includes(name));
  const { settings, projectId } = session.journal.summary;
  const vision = (await models.open(settings.model, projectId)).vision !== false;
  const others = await Promise.all(features.map(async (one) => one.secrets?.(session) ?? {}));
  const mask = new Mask(others.reduce((all, secrets) => ({ ...all, ...secrets }), vault));
  const masked = tools.map((tool) => toolWithoutSecrets(tool, mask));
  return {
    problem,
    toolbox: surrounded(
      createToolbox(masked, { runtime, clock, vision, settings: config.tools.builtin }),
      features,
      session,
    ),
    limits: {
      maxTurns: config.max_turns,
      maxOutputTokens: config.model.max_tokens,
      idleTimeoutMs: Math.max(0, config.model.timeoutMs),
      temperature: config.model.temperature,
      compaction: {
        maxContextLength: config.compaction.max_context_length,
        maxSessionTurns: config.compaction.max_session_turns,
        rollingWindow: config.compaction.rolling_window_turns,
        mode: config.compaction.mode,
        prompt: config.compaction.prompt,
      },
    },
  };
}

/** The first feature is the outermost. */
function surrounded(toolbox: Toolbox, features: Feature[], session: LiveSession): Toolbox {
  return {
    ...toolbox,
    prepare(call) {
      const ready = toolbox.prepare(call);
      if (ready.kind === "invalid") return ready;
      const followed: ReadyCall["run"] = async (signal, onOutput) => {
        const result = await ready.run(signal, onOutput);
        for (const feature of features) await feature.afterCall?.(session, call, ready, result);
        return result;
      };
      if (ready.permission === "r") return { ...ready, run: followed };
      const run = features.reduceRight<ReadyCall["run"]>(
        (inner, feature) => (signal, onOutput) => {
          const next = (): Promise<ToolResult> => inner(signal, onOutput);
          return feature.aroundChange?.(session, next) ?? next();
        },
        followed,
      );
      return { ...ready, run };
    },
  };
}

/** yyyy-mm-dd-hh-mm-ss in the person's time zone. */
function localStamp(now: number): string {
  const local = new Date(now - new Date(now).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace(/[T:]/g, "-");
}
