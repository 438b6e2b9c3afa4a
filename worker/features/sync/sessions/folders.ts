import type { FeatureHost, LiveSession } from "../../../feature.ts";
import type { Runtime } from "../../../ports.ts";
import type { Checkpoints } from "../../../protocol/checkpoints.ts";
import { runnerIdOf } from "../../../protocol/runner-runtime.ts";
import type { SessionSummary } from "../../../protocol/summary.ts";
import { joinCheckpoints } from "../../../state/instalments/joined-checkpoints.ts";
import { agentStateDirectory, scratchpadDirectory } from "../../../state/layout.ts";
import { NAMED_WORKSPACES } from "../../../state/workspace-register.ts";

const TEMPORARY = /^\/\w[^/]*\/agents\/[^/.][^/]*\/workspaces\/tmp-[\w-]+$/;
const NAMED = new RegExp(`^${NAMED_WORKSPACES}/[\\w-]+$`);

export function isTemporary(workspace: string): boolean {
  return TEMPORARY.test(workspace);
}

/** A real folder is the person's own, and stays on the machine that has it. */
export function carriesWorkspace({ workspace, runtime }: SessionSummary): boolean {
  return runnerIdOf(runtime) === undefined && (isTemporary(workspace) || NAMED.test(workspace));
}

/** This device's runtime for a session that it cannot write just now. */
export function openOwnRuntime(
  host: FeatureHost,
  summary: SessionSummary,
  workspace = summary.workspace,
): Runtime {
  const scratchpad = scratchpadDirectory(summary, summary.id);
  const ground = { workspace, scratchpad, agentState: agentStateDirectory(summary) };
  return host.openRuntime(ground, summary.runtime);
}

/** The checkpoints of a session that is this device's, or that it has only just given away. */
export function ownCheckpoints(host: FeatureHost, session: LiveSession): Checkpoints | undefined {
  const { summary } = session.journal;
  if (!carriesWorkspace(summary)) return undefined;
  if (session.isHere) return session.runtime.checkpoints;
  const runtime = openOwnRuntime(host, summary);
  const { id, seam } = summary;
  return seam ? joinCheckpoints(host.files, id, seam, runtime) : runtime.checkpoints;
}
