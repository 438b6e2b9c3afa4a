import { basename } from "node:path";
import {
  type Clock,
  type EnginePorts,
  type Feature,
  type FeatureHost,
  HEADLESS_FEATURES,
  startEngine,
  systemClock,
  titles,
} from "../../../worker/index.ts";
import { unwrap } from "../../../worker/protocol/failure.ts";
import { endWork } from "../end-work.ts";
import { namingRealFiles, openMachine, type Parts, type Place, realWorkspace } from "../machine.ts";
import { SharedTraceStore } from "../traces/shared.ts";
import { type Attend, Callers, inUse, type Visit } from "./callers.ts";
import { Follower } from "./follower.ts";

export interface Resident {
  /** A client for one caller. Its `end` lets go of what the caller held. */
  visit(): Visit;
  /** Ends all commands. Tasks stay open in their traces, for the next engine. */
  close(): Promise<void>;
}

export interface ResidentOptions extends Parts, Pick<EnginePorts, "leavesOpenTasks" | "link"> {
  confine?: boolean;
}

/**
 * An engine that lives long, with every session of a data root. Unless it `leavesOpenTasks`, it
 * takes those up and fires schedules, so the caller must hold the data root.
 */
export async function startResident(
  place: Place,
  options: ResidentOptions = {},
): Promise<Resident> {
  const { root } = place;
  const callers = new Callers();
  const store = new SharedTraceStore(root, !options.leavesOpenTasks);
  const closing = new AbortController();
  // A scratchpad is named after its session, and a subagent has its parent's.
  const machine = await openMachine(place, {
    ...options,
    environmentOf: ({ scratchpad }) => callers.of(basename(scratchpad))?.env,
  });
  let sessions!: FeatureHost["sessions"];

  /** A script should neither pay for a title nor wait for one. */
  function titlesForPeople(host: FeatureHost): Feature {
    const feature = titles(host);
    sessions = host.sessions;
    return {
      ...feature,
      onTaskEnd(session) {
        if (!callers.of(session.journal.summary.id)?.session?.owns) feature.onTaskEnd?.(session);
      },
    };
  }

  const engine = await startEngine({
    ...machine.ports,
    store,
    link: options.link,
    leavesOpenTasks: options.leavesOpenTasks,
    clock: clockUntil(closing.signal),
    variables: callers.variablesBefore(machine.ports.variables),
    featureList: [...HEADLESS_FEATURES, titlesForPeople, machine.feature],
  });
  const follower = new Follower(root, store, sessions, engine);
  const client = namingRealFiles(follower.client, root);

  const attend: Attend = async (sessionId, owns) => {
    const release = await follower.hold(sessionId);
    const { journal, isWorking } = sessions.get(sessionId);
    if (owns && (isWorking || callers.of(sessionId))) {
      release();
      throw inUse(sessionId);
    }
    await machine.hideKeys();
    // Its subagents may have been written elsewhere too.
    if (journal.summary.subagents) unwrap(await client.query("session.list", {}));
    return {
      workspace: realWorkspace({ ...journal.summary, root }, journal.summary.workspace),
      async leave() {
        const endStrays = (): Promise<void> =>
          machine.endCommands(({ scratchpad }) => basename(scratchpad) === sessionId);
        if (owns && !closing.signal.aborted) await endWork(engine, sessionId, endStrays);
        release(true);
      },
    };
  };

  return {
    visit: () => callers.visit(client, attend),
    async close() {
      closing.abort();
      await follower.close();
      store.close();
      for (const session of sessions.all) if (session.isWorking) void session.stop();
      await machine.endCommands();
    },
  };
}

/** Once the engine is closed nothing wakes it, and no timer keeps the process alive. */
export function clockUntil(closing: AbortSignal): Clock {
  const timers = new Set<NodeJS.Timeout>();
  closing.addEventListener("abort", () => timers.forEach(clearTimeout));
  return {
    now: () => systemClock.now(),
    sleep: (ms, signal) =>
      new Promise((resolve) => {
        if (signal?.aborted) return resolve();
        const wake = (): void => {
          clearTimeout(timer);
          if (timer) timers.delete(timer);
          signal?.removeEventListener("abort", wake);
          resolve();
        };
        const timer = closing.aborted ? undefined : setTimeout(wake, Math.min(ms, 2 ** 31 - 1));
        if (timer) timers.add(timer);
        signal?.addEventListener("abort", wake);
      }),
  };
}
