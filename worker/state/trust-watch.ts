import type { Feature, FeatureHost, LiveSession } from "../feature.ts";
import { agentIds } from "./agent.ts";
import type { AgentRef } from "./layout.ts";
import { type Runnable, Trust } from "./trust.ts";

/**
 * A feature includes these hooks, so that an agent's change on a disk is told from the person's.
 * `list` gives every item of this kind in the project, since a real shell reaches all agents.
 */
export function watchTrust(
  host: FeatureHost,
  kind: string,
  list: () => Promise<Runnable[]>,
): Pick<Feature, "aroundChange" | "windUp"> {
  if (host.rootPath === undefined) return {};

  const trust = trustIn(host, host.agent.projectId, kind);
  const shifts = new WeakMap<LiveSession, Promise<void>>();
  return {
    async aroundChange(session, run) {
      const { id } = session.journal.summary;
      const begun = shifts.get(session) ?? list().then((items) => trust.beginShift(id, items));
      shifts.set(session, begun);
      // On a full disk the call must still run: it may be the one that makes room.
      await begun.catch(() => shifts.delete(session));
      return run();
    },
    async windUp(session) {
      const { id, jobs = [] } = session.journal.summary;
      // A command in the background can still write.
      if (jobs.length > 0 || !shifts.delete(session)) return;
      await trust.endShift(id, await list());
    },
  };
}

/** As `watchTrust`, for a kind whose items are listed an agent at a time. */
export function watchAgents(
  host: FeatureHost,
  kind: string,
  listOf: (agent: AgentRef) => Promise<Runnable[]>,
): ReturnType<typeof watchTrust> {
  return watchTrust(host, kind, async () => {
    const { projectId } = host.agent;
    const ids = await agentIds(host.files, projectId);
    return (await Promise.all(ids.map((agentId) => listOf({ projectId, agentId })))).flat();
  });
}

export function trustIn(
  { files, clock, rootPath }: FeatureHost,
  projectId: string,
  kind: string,
): Trust {
  const isEditedByHand = rootPath !== undefined;
  return new Trust({ files, projectId, kind, isEditedByHand, now: () => clock.now() });
}
