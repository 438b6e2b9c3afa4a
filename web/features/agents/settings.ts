import type { AgentRef } from "../../../worker/protocol/agent-ref.ts";
import type { ConfigChange, ConfigView } from "../../../worker/protocol/client/agents.ts";
import { valueAt } from "../../../worker/protocol/config-path.ts";
import type { Result } from "../../../worker/protocol/failure.ts";
import { followAgents } from "../../client/agents.ts";
import type { Answer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";

/** An agent's system_config.yaml, or a conversation's overrides of it. Keys are dotted. */
export interface Settings extends Pick<Answer<ConfigView>, "failure" | "refresh"> {
  view: Answer<ConfigView>["value"];
  written(key: string): unknown;
  /** What the key is when it is left out. */
  usual(key: string): unknown;
  value(key: string): unknown;
  /** A key without a value is removed. */
  set(values: Record<string, unknown>): Promise<Result<void>>;
  change(changes: ConfigChange[]): Promise<Result<void>>;
}

export function createSettings(of: { agent: AgentRef } | { sessionId: string }): Settings {
  const { client } = useEngine();
  const { value: view, ...followed } = followAgents(client, () =>
    "agent" in of ? client.query("agent.config", of) : client.query("session.config", of),
  );
  const written = (key: string): unknown => valueAt(view()?.written, key.split("."));
  const usual = (key: string): unknown => valueAt(view()?.defaults, key.split("."));

  async function change(changes: ConfigChange[]): Promise<Result<void>> {
    const result = await ("agent" in of
      ? client.submit("agent.configure", { ...of, changes })
      : client.submit("session.configure", { ...of, changes }));
    await followed.refresh();
    return result;
  }

  return {
    ...{ ...followed, view, written, usual, change },
    value: (key) => written(key) ?? usual(key),
    set: (values) =>
      change(Object.entries(values).map(([key, value]) => ({ path: key.split("."), value }))),
  };
}

export function textOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
