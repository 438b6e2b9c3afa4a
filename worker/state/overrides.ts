// A conversation's own settings: YAML with keys of system_config.yaml, laid over its agent's.
import { z } from "zod";
import { isRecord, valueAt } from "../protocol/config-path.ts";
import { FloeError } from "../protocol/failure.ts";
import { configError } from "./config-error.ts";
import { parseYamlFile, readYamlFile } from "./yaml-file.ts";

const NAME = "Conversation settings";

/** The first four decide what runs unasked, and a trace may come from anyone. */
const REFUSED: Record<string, string> = {
  hooks: "this is set for the whole agent.",
  "agent.hooks": "this is set for the whole agent.",
  "tools.mcpServers": "this is set for the whole agent.",
  "tools.builtin": "list the tools to leave out under tools.disabled.",
  runtime: "a conversation stays on its runtime.",
  "model.provider": "choose the model under the message box.",
  "model.model_id": "choose the model under the message box.",
  "model.thinking_level": "choose the level under the message box.",
};

/** Throws `bad_config`. */
export function parseOverrides(yaml: string): Record<string, unknown> {
  const written = parseYamlFile(NAME, yaml, z.looseObject({}));
  for (const [key, problem] of Object.entries(REFUSED)) {
    if (valueAt(written, key.split(".")) !== undefined) {
      throw configError({ file: NAME, key }, problem);
    }
  }
  return written;
}

/** Throws `bad_config`. */
export function withOverrides<Schema extends z.ZodType>(
  config: z.output<Schema>,
  yaml: string,
  schema: Schema,
): z.output<Schema> {
  // Checked on their own first, so that a fault is given its line.
  const { value: checked, faults, ignored } = readYamlFile(NAME, yaml, schema);
  const problem = faults[0]?.message ?? ignored[0];
  if (problem) throw new FloeError("bad_config", problem);
  return schema.parse(merge(config, parseOverrides(yaml), checked));
}

/** Mappings are merged key by key, and any other value is replaced whole. */
function merge(base: unknown, written: unknown, checked: unknown): unknown {
  if (!isRecord(base) || !isRecord(written)) return checked;
  const changed = Object.entries(written).map(([key, value]): [string, unknown] => [
    key,
    merge(base[key], value, valueAt(checked, [key])),
  ]);
  return { ...base, ...Object.fromEntries(changed) };
}
