// What an optimiser is given of an agent, and what is taken back from it. Hooks, MCP servers, tools
// and schedules are in neither direction, so a change gains no rights and shows no secrets.
import { z } from "zod";
import { isRecord, valueAt } from "../../../protocol/config-path.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { agentConfigSchema, CONFIG_FILE } from "../../../state/agent.ts";
import { encodeLike } from "../../../state/rewrite.ts";
import { encodeText } from "../../../state/text.ts";
import { editYaml } from "../../../state/yaml-edit.ts";
import { parseYamlFile, readYamlFile } from "../../../state/yaml-file.ts";
import {
  configTextOf,
  type Contents,
  describeEdit,
  type Edit,
  editsBetween,
  INSTRUCTIONS,
} from "./edits.ts";

/** Small enough to read in a minute, and to know what it was that helped. */
export const BOUNDS = { files: 3, lines: 60, characters: 6000 };

export const TUNABLE = [
  "max_turns",
  "model.max_tokens",
  "model.thinking_level",
  "model.temperature",
  "compaction.max_context_length",
  "compaction.max_session_turns",
  "compaction.rolling_window_turns",
  "compaction.prompt",
];

function isEditable(path: string): boolean {
  return path === INSTRUCTIONS || /^skills(\/[^./][^/]*)+$/.test(path);
}

/** The keys that have a value, such as `model.temperature`. */
function settingsIn(data: unknown, prefix = ""): [string, unknown][] {
  if (!isRecord(data)) return [[prefix.slice(0, -1), data]];
  return Object.entries(data).flatMap(([key, value]) => settingsIn(value, `${prefix}${key}.`));
}

function tunableSettings(agent: Contents): Map<string, unknown> {
  const { value } = readYamlFile(CONFIG_FILE, configTextOf(agent), agentConfigSchema);
  const all = TUNABLE.map((key) => [key, valueAt(value, key.split("."))] as const);
  return new Map(all.filter(([, setting]) => setting !== undefined));
}

/** Its system_config.yaml has only the keys that may be tuned. */
export function workingCopyOf(agent: Contents): Contents {
  const settings = [...tunableSettings(agent)].map(([key, value]) => ({
    path: key.split("."),
    value,
  }));
  return new Map([
    [INSTRUCTIONS, new Uint8Array()],
    ...[...agent].filter(([path]) => isEditable(path)),
    [CONFIG_FILE, encodeText(editYaml("", settings))],
  ]);
}

function refusal(message: string): FloeError {
  return new FloeError("bad_change", message);
}

/** The agent's own file with the copy's new values, so that all else in it stays. */
function retune(agent: Contents, copy: Contents): Edit[] {
  const text = configTextOf(copy);
  const wanted = new Map(settingsIn(parseYamlFile(CONFIG_FILE, text, z.looseObject({}))));
  const forbidden = [...wanted.keys()].find((key) => !TUNABLE.includes(key));
  if (forbidden) throw refusal(`${CONFIG_FILE}: ${forbidden} is not the optimiser's to set.`);
  parseYamlFile(CONFIG_FILE, text, agentConfigSchema);

  const present = tunableSettings(agent);
  const changes = [...wanted]
    .filter(([key, value]) => value !== present.get(key))
    .map(([key, value]) => ({ path: key.split("."), value }));
  if (changes.length === 0) return [];
  const before = agent.get(CONFIG_FILE);
  const after = encodeLike(before, editYaml(configTextOf(agent), changes));
  return [{ path: CONFIG_FILE, before, after }];
}

function checkBounds(edits: Edit[]): void {
  const changes = edits.map(describeEdit);
  const lines = changes.flatMap(({ diff }) => diff.split("\n"));
  const sizes = {
    files: edits.length,
    lines: changes.reduce((sum, { added, removed }) => sum + added + removed, 0),
    characters: lines.filter((line) => line.startsWith("+")).join("").length,
  };
  const whole = changes.find(({ isBinary, truncated }) => isBinary ?? truncated);
  if (whole) throw refusal(`The change to ${whole.path} cannot be shown as a short diff.`);
  for (const unit of ["files", "lines", "characters"] as const) {
    if (sizes[unit] <= BOUNDS[unit]) continue;
    throw refusal(`It changes ${sizes[unit]} ${unit}, and the limit is ${BOUNDS[unit]}.`);
  }
}

/** What the optimiser did to its copy, as edits to the agent. Throws why they cannot be taken. */
export function editsIn(copy: Contents, agent: Contents): Edit[] {
  const written = editsBetween(workingCopyOf(agent), copy)
    .filter(({ path }) => path !== CONFIG_FILE)
    .map((edit) => ({ ...edit, before: agent.get(edit.path) }));
  const stray = written.find(({ path }) => !isEditable(path));
  if (stray) throw refusal(`${stray.path} is not the optimiser's to change.`);
  const edits = [...written, ...retune(agent, copy)];
  checkBounds(edits);
  return edits;
}
