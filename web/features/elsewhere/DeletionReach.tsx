import type { JSX } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { t } from "../../strings/index.ts";
import { useSync } from "../sync/space.ts";

/** Warns, where it is so, that deleting a conversation deletes its copies. */
export function DeletionReach(props: { session: SessionSummary }): JSX.Element {
  const syncing = useSync();

  function reachesOthers(): boolean {
    const [self, other] = syncing.space?.members ?? [];
    const { home, elsewhere } = props.session;
    if (!self || !other || !home) return false;
    return self.rights.includes(elsewhere ? "shell" : "chat");
  }

  return <>{reachesOthers() && t.elsewhere.deletedEverywhere}</>;
}
