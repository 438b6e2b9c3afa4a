import type { AgentRef } from "../../../worker/protocol/agent-ref.ts";
import { ARCHIVE_LIMITS } from "../../../worker/protocol/archive/entries.ts";
import type { Client } from "../../../worker/protocol/client/index.ts";
import { attempt } from "../../../worker/protocol/failure.ts";
import { bytesOf, pickFiles } from "../../client/brought-files.ts";
import { t } from "../../strings/index.ts";
import { download } from "../../ui/download.ts";
import { toast, valueOrToast } from "../../ui/toast.ts";

/** Downloads the named snapshot, or else the agent as it is now. */
export async function exportAgent(client: Client, agent: AgentRef, name?: string): Promise<void> {
  const bytes = await valueOrToast(client.query("snapshot.export", { agent, name }));
  if (!bytes) return;
  const data = new Blob([new Uint8Array(bytes)], { type: "application/gzip" });
  download(`${[agent.agentId, name].filter(Boolean).join("-")}.tar.gz`, data);
}

export async function chooseSnapshot(
  take: (bytes: Uint8Array, fileName: string) => void,
): Promise<void> {
  const [file] = await pickFiles({ multiple: false, accept: ".gz,.tgz,.tar,.zip" });
  if (!file) return;
  if (file.size > ARCHIVE_LIMITS.bytes) {
    toast(t.agents.snapshots.tooLarge, { tone: "danger" });
    return;
  }
  const bytes = await valueOrToast(attempt(() => bytesOf(file)));
  if (bytes) take(bytes, file.name);
}
