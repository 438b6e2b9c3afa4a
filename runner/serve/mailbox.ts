import { LevelStore } from "../../relay/server/mailbox/level-store.ts";
import { newsOfMailbox, withoutRepeats } from "../../relay/server/news.ts";
import type { RelayOptions } from "../../relay/server/relay.ts";
import { dataRoot, housekeepingPath } from "../node/data-root.ts";

interface EmbeddedMailbox extends Pick<RelayOptions, "store" | "report"> {
  /** Otherwise the first device that syncs opens it. */
  open(): Promise<void>;
}

export function defaultMailboxFolder(root?: string): string {
  return housekeepingPath(dataRoot(root), "relay");
}

export function reportToOperator(): (news: string) => void {
  return withoutRepeats((news) => console.error(news));
}

/** A relay's mailbox on this machine's disk. A failure to open it is reported, and stops nothing else. */
export function embeddedMailbox(folder: string): EmbeddedMailbox {
  const [store, report] = [new LevelStore(folder), reportToOperator()];
  async function open(): Promise<void> {
    await store.open().catch((fault: unknown) => report(newsOfMailbox(fault)));
  }
  return { store, report, open };
}
