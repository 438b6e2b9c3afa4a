import { onCleanup } from "solid-js";
import type { Client } from "../../../worker/protocol/client/index.ts";
import type { Result } from "../../../worker/protocol/failure.ts";
import { followAgents } from "../../client/agents.ts";
import type { Answer } from "../../client/answer.ts";

/** The answer to `ask`, which is asked again whenever a benchmark changes. */
export function followBenchmarks<Value>(
  client: Client,
  ask: () => Promise<Result<Value>>,
): Answer<Value> {
  const followed = followAgents(client, ask);
  onCleanup(
    client.subscribe({ name: "benchmarks" }, ({ type }) => {
      if (type === "changed") void followed.refresh();
    }),
  );
  return followed;
}
