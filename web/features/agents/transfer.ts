import type { AgentRef } from "../../../worker/protocol/agent-ref.ts";
import type { Client } from "../../../worker/protocol/client/index.ts";
import { t } from "../../strings/index.ts";
import { download } from "../../ui/download.ts";
import { toast, valueOrToast } from "../../ui/toast.ts";

/** As `ARCHIVE_LIMITS`, and checked before the file is read. */
const MAX_BYTES = 250_000_000;

/** Downloads the named snapshot, or else the agent as it is now. */
export async function exportAgent(client: Client, agent: AgentRef, name?: string): Promise<void> {
  const bytes = await valueOrToast(client.query("snapshot.export", { agent, name }));
  if (!bytes) return;
  const data = new Blob([new Uint8Array(bytes)], { type: "application/gzip" });
  download(`${[agent.agentId, name].filter(Boolean).join("-")}.tar.gz`, data);
}

export function chooseSnapshot(take: (bytes: Uint8Array, fileName: string) => void): void {
  const input = document.createElement("input");
  input.type = "file";
  input.accept = ".gz,.tgz,.tar,.zip";
  input.onchange = () => {
    const file = input.files?.[0];
    if (file && file.size > MAX_BYTES) {
      toast(t.agents.snapshots.tooLarge, { tone: "danger" });
      return;
    }
    file?.arrayBuffer().then(
      (buffer) => take(new Uint8Array(buffer), file.name),
      () => toast(t.agents.snapshots.unreadable, { tone: "danger" }),
    );
  };
  input.click();
}
