// What a relay tells its operator.
import { describe } from "../link/error.ts";
import { MINUTE_MS } from "./limits.ts";

export function newsOfMailbox(fault: unknown): string {
  return `Devices cannot sync through this relay. ${describe(fault).message}`;
}

/** Leaves out what has just been said, since every client that retries meets the same fault. */
export function withoutRepeats(report: (news: string) => void): (news: string) => void {
  let last = { news: "", at: 0 };
  return (news) => {
    if (news === last.news && Date.now() - last.at < 10 * MINUTE_MS) return;
    last = { news, at: Date.now() };
    report(news);
  };
}
