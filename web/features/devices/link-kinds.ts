import type { Client } from "../../../worker/protocol/client/index.ts";
import type { Result } from "../../../worker/protocol/failure.ts";
import { fragmentIn, isSyncLink } from "../../../worker/protocol/sync-link.ts";

/** Checks a link of either kind. What is of neither is explained as the kind that was `expected`. */
export function readLink(
  client: Client,
  text: string,
  expected: "runner" | "sync",
): Promise<Result<{ relay: string }>> {
  const link = fragmentIn(text);
  const isSync = isSyncLink(link) || (expected === "sync" && !/^\d+\./.test(link));
  return client.query(isSync ? "sync.readLink" : "runner.readLink", { link });
}
