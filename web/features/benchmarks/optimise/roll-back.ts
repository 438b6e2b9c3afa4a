import type { AgentRef } from "../../../../worker/protocol/agent-ref.ts";
import type { Client } from "../../../../worker/protocol/client/index.ts";
import { t } from "../../../strings/index.ts";
import { toast, valueOrToast } from "../../../ui/toast.ts";

/** It asks nothing first, since the note that follows can undo it. */
export async function rollBack(
  client: Client,
  agent: AgentRef,
  snapshot: string,
  version: number,
): Promise<void> {
  const before = await valueOrToast(
    client.submit("snapshot.restore", { agent, name: snapshot, keepsNotes: true }),
  );
  if (!before) return;
  const left = Number.parseInt(before.slice(1));
  const run = (): void => void rollBack(client, agent, before, left);
  toast(t.optimise.versions.restored(version), { action: { label: t.common.undo, run } });
}
