import type { Feature, FeatureHost } from "../../feature.ts";
import type { SchedulesTopic, ScheduleView } from "../../protocol/client/schedules.ts";
import { toFailure } from "../../protocol/failure.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";
import { projectIds } from "../../state/agent.ts";
import { trustIn, watchTrust } from "../../state/trust-watch.ts";
import { createCommands } from "./commands.ts";
import { runnablesInFile, ScheduleFolder } from "./folder.ts";
import { ProgressStore } from "./progress.ts";
import prompt from "./prompt.md?raw";
import type { Parts } from "./scheduler.ts";
import { unattended } from "./unattended.ts";

/** Timers stand still while a machine sleeps, and files change without notice. */
const LONGEST_WAIT_MS = 60_000;

const KIND = "schedules";

type Overview = SchedulesTopic["event"];

/** Prompts that run at set times. An engine that never calls `onStart` fires none. */
export function schedules(host: FeatureHost): Feature {
  const { files, agent, clock } = host;
  const hooks = watchTrust(host, KIND, () => partsOf().folder.runnables());
  const patience = unattended(host);
  const listeners = new Map<(event: Overview) => void, string>();
  const inOrder = oneAtATime();
  let alarm = new AbortController();
  let fires = false;

  function partsOf(projectId = agent.projectId): Parts {
    const folder = new ScheduleFolder(files, projectId);
    const progress = new ProgressStore(files, projectId);
    return { host, folder, progress, trust: trustIn(host, projectId, KIND) };
  }

  async function survey(projectId: string): Promise<Overview> {
    const parts = partsOf(projectId);
    const overview: Overview = { type: "schedules", schedules: [], agents: [] };
    try {
      for (const address of await parts.folder.addresses()) {
        const { attend } = await import("./scheduler.ts");
        overview.schedules.push(await attend(parts, address, fires));
      }
      return { ...overview, agents: await parts.folder.agents() };
    } catch (thrown) {
      return { ...overview, problem: toFailure(thrown).message };
    }
  }

  /** Never rejects. */
  function look(): Promise<void> {
    return inOrder(async () => {
      const projects = await projectIds(files).catch(() => [agent.projectId]);
      const views: ScheduleView[] = [];
      for (const projectId of new Set([...projects, ...listeners.values()])) {
        const overview = await survey(projectId);
        for (const [listener, shown] of listeners) if (shown === projectId) listener(overview);
        views.push(...overview.schedules);
      }
      if (fires) void wakeFor(views);
    });
  }

  async function wakeFor(views: ScheduleView[]): Promise<void> {
    alarm.abort();
    const { signal } = (alarm = new AbortController());
    const waits = views.map(({ next = Infinity }) => Math.max(0, next - clock.now()));
    await clock.sleep(Math.min(LONGEST_WAIT_MS, ...waits), signal);
    if (!signal.aborted) await look();
  }

  return {
    ...hooks,
    ...patience,
    runnables: {
      kind: KIND,
      inFile: ({ agentId }, { path, text }) => runnablesInFile(agentId, path, text),
    },

    onStart() {
      fires = true;
      void look();
    },
    onSynced: look,
    onTaskEnd(session) {
      patience.onTaskEnd(session);
      if (fires) void look();
    },

    async promptSections({ session, config: { schedules: settings }, runtime }) {
      if (!settings.enabled) return { SCHEDULES: "", SCHEDULE_LIST: "" };
      const list = (await partsOf(session.projectId).folder.namesOf(session.agentId)).join(", ");
      // Where nothing fires them, the agent should promise nothing.
      const text = (settings.prompt ?? (fires ? prompt : ""))
        .replaceAll("{{AGENT_STATE}}", () => runtime.ground.agentState)
        .replaceAll("{{SCHEDULE_LIST}}", () => list);
      return { SCHEDULES: text.trim(), SCHEDULE_LIST: list };
    },

    commands: createCommands((projectId, work) =>
      inOrder(() => work(partsOf(projectId))).finally(look),
    ),

    topics: {
      schedules({ projectId = agent.projectId }, listener, signal) {
        listeners.set(listener, projectId);
        signal.addEventListener("abort", () => listeners.delete(listener));
        void look();
      },
    },
  };
}
