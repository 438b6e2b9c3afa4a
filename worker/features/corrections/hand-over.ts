import type { FeatureHost, LiveSession } from "../../feature.ts";
import { FloeError } from "../../protocol/failure.ts";
import { formatMarker } from "../../protocol/markers.ts";
import { userMessage } from "../../protocol/messages.ts";
import type { SessionSummary } from "../../protocol/summary.ts";
import { expectAgent } from "../../state/agent.ts";
import { scratchpadDirectory } from "../../state/layout.ts";
import { carryOver } from "./fork.ts";
import { copyFolder } from "./fork-files.ts";
import { readStanding, withoutToolLists } from "./history.ts";

const NOTICE =
  "The user handed this conversation to you. The replies above are the other agent's; " +
  "go on under your own instructions.";

/** A new session of another agent, with this one's history, workspace and attachments. */
export async function handOver(
  host: FeatureHost,
  source: LiveSession,
  agentId: string,
): Promise<SessionSummary> {
  const { summary } = source.journal;
  const { id, projectId, workspace, settings } = summary;
  source.requireIdle();
  if (agentId === summary.agentId) {
    throw new FloeError("bad_input", "That agent has this conversation already.");
  }
  await expectAgent(host.files, { projectId, agentId });
  const history = withoutToolLists(await readStanding(source.journal, Infinity));

  const place = { workspace, runtime: source.runtime.id };
  const { session, meta } = await host.newSession({ ...summary, agentId }, place);
  try {
    const scratchpad = scratchpadDirectory({ projectId, agentId }, meta.session_id);
    await copyFolder(host.files, scratchpadDirectory(summary, id), scratchpad);
    carryOver(history, summary, session, meta);
    const { pinned: _pinned, archived: _archived, overrides: _overrides, ...kept } = settings;
    const fields = {
      agent: summary.agentId,
      session: id,
      workspace: source.runtime.ground.workspace,
    };
    await session.record(
      { type: "session_update", ...kept },
      userMessage(formatMarker("handoff_from", { fields, body: NOTICE }), "harness"),
    );
  } catch (thrown) {
    await host.sessions.remove(meta.session_id);
    throw thrown;
  }
  return session.journal.summary;
}
