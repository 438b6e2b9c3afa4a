// What an agent would start with, and a conversation's departures from that.
import type { Feature } from "../feature.ts";
import { estimateTokens } from "../loop/window.ts";
import type { TraceStore } from "../ports.ts";
import type { AgentPreview } from "../protocol/client/agents.ts";
import { attempt } from "../protocol/failure.ts";
import { TOUR_MODEL } from "../protocol/model.ts";
import { openSummary } from "../protocol/summary.ts";
import { agentConfigSchema, expectAgent, readAgentConfig } from "../state/agent.ts";
import { type AgentRef, temporaryWorkspace } from "../state/layout.ts";
import { parseOverrides, withOverrides } from "../state/overrides.ts";
import { editYaml } from "../state/yaml-edit.ts";
import {
  equipTask,
  gatherTools,
  newSessionMeta,
  nextSegmentMeta,
  repeatableRecords,
} from "./equip.ts";
import type { Services } from "./services.ts";
import { Session } from "./session.ts";
import type { Sessions } from "./sessions.ts";
import { defaultSettings } from "./settings.ts";

/** A preview's session leaves no trace. */
const NOWHERE: TraceStore = {
  append: () => Promise.resolve(),
  read: () => Promise.resolve([]),
  list: () => Promise.resolve([]),
  remove: () => Promise.resolve(),
};

export function createSetup(sessions: Sessions, services: Services): Feature {
  const { files } = services;

  /** Prompt and tools are frozen for a segment, so new ones need another that repeats it. */
  async function refresh(session: Session): Promise<void> {
    const { journal } = session;
    session.requireIdle();
    const meta = await nextSegmentMeta(services, session);
    const { lastCommandId } = journal.summary;
    const records = await repeatableRecords(journal);
    session.requireIdle();
    if (journal.summary.lastCommandId !== lastCommandId) return refresh(session);
    journal.append(meta);
    journal.appendCopies(records, "kept");
    await session.record();
  }

  return {
    commands: {
      "session.refresh": ({ sessionId }) => refresh(sessions.get(sessionId)),

      async "session.configure"({ sessionId, text, changes }) {
        const session = sessions.get(sessionId);
        const before = session.journal.summary.settings.overrides ?? "";
        const edited = text ?? editYaml(before, changes ?? []);
        withOverrides(agentConfigSchema.parse({}), edited, agentConfigSchema);
        const overrides = edited.trim() === "{}" ? "" : edited;
        const isFrozen = frozenPartOf(before) !== frozenPartOf(overrides);
        if (isFrozen) session.requireIdle();
        await session.record({ type: "session_update", overrides });
        if (isFrozen) await refresh(session);
      },
    },

    queries: {
      "agent.preview": ({ agent }) => preview(services, agent),

      async "session.config"({ sessionId }) {
        const { projectId, agentId, settings } = sessions.get(sessionId).journal.summary;
        const { config, problem } = await readAgentConfig(files, { projectId, agentId });
        const written = await attempt(() => parseOverrides(settings.overrides ?? ""));
        return written.ok
          ? { written: written.value, defaults: config, problem }
          : { written: {}, defaults: config, problem: written.error.message };
      },
    },
  };
}

/** The overrides that may show in the prompt or the tools. The rest is read as each task begins. */
function frozenPartOf(overrides: string): string {
  try {
    const { model: _model, compaction: _how, max_turns: _cap, ...rest } = parseOverrides(overrides);
    return JSON.stringify(rest);
  } catch {
    return overrides;
  }
}

async function preview(services: Services, agent: AgentRef): Promise<AgentPreview> {
  const { files, models, clock } = services;
  await expectAgent(files, agent);
  const { model: preferred } = await defaultSettings(services, { agent });
  const usual = await attempt(async () => {
    const ref = preferred ?? (await models.defaultRef(agent.projectId));
    return models.open(ref ?? TOUR_MODEL, agent.projectId);
  });
  const model = usual.ok ? usual.value : await models.open(TOUR_MODEL);
  const workspace = temporaryWorkspace(agent, "_preview");
  const { runtime } = (await readAgentConfig(files, agent)).config;
  const meta = await newSessionMeta(services, agent, model, { workspace, runtime }).catch(() =>
    newSessionMeta(services, agent, model, { workspace }),
  );

  const unstored = { ...services, store: NOWHERE };
  const session = new Session(
    openSummary(meta, clock.now()),
    unstored,
    { isLeaving: () => false },
    () => {},
  );
  // Stopped from the start, so that no feature connects to anything.
  const stopped = AbortSignal.abort();
  const { definitions } = (await equipTask(unstored, session, {}, stopped)).toolbox;
  const builtin = (await gatherTools(unstored, session, stopped)).filter((one) => !one.ownSettings);
  return {
    prompt: meta.system_prompt,
    promptTokens: estimateTokens(meta.system_prompt),
    toolTokens: estimateTokens(JSON.stringify(definitions)),
    builtin: builtin.map(({ name, description }) => ({ name, description })),
  };
}
