import type { SessionSettings } from "../protocol/events.ts";
import type { ModelRef } from "../protocol/model.ts";
import { runnerIdOf } from "../protocol/runner-runtime.ts";
import { readAgentConfig } from "../state/agent.ts";
import type { AgentRef } from "../state/layout.ts";
import type { Services } from "./services.ts";

export async function defaultSettings(
  { files, agent: usual, link }: Services,
  { agent = usual, runtime }: { agent?: AgentRef; runtime?: string } = {},
): Promise<Pick<SessionSettings, "approval_mode" | "thinking_level"> & { model?: ModelRef }> {
  const { config } = await readAgentConfig(files, agent);
  // A browser workspace is sandboxed, so nothing needs asking by default. A runner is not.
  const isOnRunner = link?.runner !== undefined || runnerIdOf(runtime) !== undefined;
  const approval_mode = isOnRunner ? "read-only" : "allow-all";
  const { thinking_level, provider, model_id } = config.model;
  if (!provider || !model_id) return { approval_mode, thinking_level };
  return { approval_mode, thinking_level, model: { provider, model_id } };
}

/** Drops keys that are present but undefined, which would otherwise erase a setting. */
export function given(settings: Partial<SessionSettings>): Partial<SessionSettings> {
  const entries: [string, unknown][] = Object.entries(settings);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
