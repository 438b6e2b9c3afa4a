import type { Feature, FeatureHost } from "../../feature.ts";
import type { Place } from "../../protocol/client/files.ts";
import { expectAgent } from "../../state/agent.ts";
import { mountAgent } from "../../state/agent-files.ts";
import { MOUNTED_GROUND } from "../../state/mounts.ts";
import { approveEdit } from "../../state/own-edit.ts";
import { Arrivals } from "./arrivals.ts";
import { Catalogue } from "./catalogue.ts";
import { type AfterSave, createFileCommands, createFileQueries } from "./file-operations.ts";
import { keptWithin } from "./links.ts";
import { View } from "./view.ts";

/** Named and temporary workspaces, and a person's own access to their files. */
export function workspaces(host: FeatureHost): Feature {
  const catalogue = new Catalogue(host);
  const arrivals = new Arrivals();

  async function open(place: Place): Promise<View> {
    if ("agent" in place) {
      await expectAgent(host.files, place.agent);
      return new View(mountAgent(host.files, place.agent), MOUNTED_GROUND.agentState, true);
    }
    if ("workspace" in place) {
      await catalogue.check(place.workspace);
      return new View(host.files, place.workspace, true);
    }
    const { runtime } = host.sessions.get(place.sessionId);
    const files = runtime.filesAsPerson ?? runtime.files;
    if (!place.within) return new View(files, runtime.ground.workspace);
    const root = runtime.ground[place.within];
    const realPath = runtime.realPath?.bind(runtime);
    return new View(realPath ? await keptWithin(files, root, realPath) : files, root, true);
  }

  function afterEdit(place: Place): void {
    if ("agent" in place) return;
    const folder =
      "workspace" in place
        ? place.workspace
        : host.sessions.get(place.sessionId).journal.summary.workspace;
    for (const feature of host.features) feature.onEdit?.(folder);
  }

  const afterSave: AfterSave = async (place, edit) => {
    if (!("agent" in place)) return;
    await approveEdit(host, place.agent, edit);
    host.announce({ type: "agents_changed" });
  };

  return {
    commands: {
      ...createFileCommands(open, afterSave, afterEdit),
      "file.announce": ({ sessionId, paths }) => arrivals.add(host.sessions.get(sessionId), paths),
      "workspace.create": ({ name }) => catalogue.create(name),
      "workspace.prepare": () => catalogue.prepare(),
      "workspace.name": ({ workspace, name }) => catalogue.name(workspace, name),
      "workspace.delete": ({ workspace }) => catalogue.remove(workspace),
    },
    queries: {
      ...createFileQueries(open),
      "workspace.list": () => catalogue.list(),
      "workspace.gone": ({ workspaces: folders }) => catalogue.gone(folders),
    },
    async betweenTurns(session, stopped) {
      const { task, lastOutcome, parentId } = session.journal.summary;
      if (task?.turns === 0 && !lastOutcome && !parentId) {
        // A damaged list of workspaces is reported where it is shown, and stops no task.
        await arrivals.add(session, await catalogue.broughtFor(session).catch(() => []));
      }
      if (!stopped.aborted) arrivals.tell(session);
    },
    // A failed write is announced by the session.
    onTaskEnd: (session) => void arrivals.tellIfIdle(session).catch(() => {}),
    onDelete: (session) => catalogue.release(session),
  };
}
