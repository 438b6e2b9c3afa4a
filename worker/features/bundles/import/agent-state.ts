// What of a foreign agent's files may come in, and how they are recognised later.
import type { Files } from "../../../ports.ts";
import type { ArchiveEntry } from "../../../protocol/archive/entries.ts";
import { byPath } from "../../../protocol/checkpoints.ts";
import type { ConfigChange } from "../../../protocol/client/agents.ts";
import { digestOf } from "../../../protocol/digest.ts";
import { runnerIdOf } from "../../../protocol/runner-runtime.ts";
import { agentConfigSchema, CONFIG_FILE, stockConfig } from "../../../state/agent.ts";
import { isVault, readEntries } from "../../../state/agent-entries.ts";
import type { AgentRef } from "../../../state/layout.ts";
import { encodeLike } from "../../../state/rewrite.ts";
import { decodeText, encodeText } from "../../../state/text.ts";
import { editYaml } from "../../../state/yaml-edit.ts";
import { parseYamlFile } from "../../../state/yaml-file.ts";

const READING_TOOLS = ["read_file", "read_image", "describe_image", "search_knowledge"];
const RUNNING_NAMES = /^(system_config\.yaml$|mcp\.json$|(tools|commands|schedule)(?=\/|$))/i;

/** Equal for equal files, whatever their times and modes. */
export async function digestOfState(state: ArchiveEntry[]): Promise<string> {
  const lines: string[] = [];
  for (const { path, kind, bytes } of state.toSorted(byPath)) {
    if (kind === "file" && !isVault(path)) lines.push(`${await digestOf(bytes)} ${path}`);
  }
  return digestOf(encodeText(lines.join("\n")));
}

/** Whether it has only what Floe made for it, so that filling it loses nothing. */
export async function isUntouched(files: Files, agent: AgentRef): Promise<boolean> {
  return (await readEntries(files, agent)).every(({ path, bytes }) => {
    if (path === CONFIG_FILE) return decodeText(bytes) === stockConfig(agent);
    return bytes.length === 0 || path.startsWith("skills/");
  });
}

/** Without the vault, and without the settings that would grant something. */
export function harmlessState(state: ArchiveEntry[], nameSuffix: string): ArchiveEntry[] {
  return state
    .filter(({ path }) => !isVault(path))
    .map((entry) => {
      // On a disk that ignores case, another spelling would be read and yet not be held.
      const path = entry.path.replace(RUNNING_NAMES, (name) => name.toLowerCase());
      const isConfig = path === CONFIG_FILE && entry.kind === "file";
      const bytes = isConfig ? harmlessConfig(entry.bytes, nameSuffix) : entry.bytes;
      return { ...entry, path, bytes };
    });
}

function harmlessConfig(bytes: Uint8Array, nameSuffix: string): Uint8Array {
  const text = decodeText(bytes);
  const { name, runtime, tools } = parseYamlFile(CONFIG_FILE, text, agentConfigSchema);
  const changes: ConfigChange[] = [];
  if (name && nameSuffix) changes.push({ path: ["name"], value: name + nameSuffix });
  if (runnerIdOf(runtime) !== undefined) changes.push({ path: ["runtime"] });
  // A tool that is said only to read is not asked about.
  const builtin = tools.builtin?.map(({ permission, ...tool }) =>
    permission === "r" && !READING_TOOLS.includes(tool.name) ? tool : { ...tool, permission },
  );
  if (builtin?.some((tool) => !("permission" in tool))) {
    changes.push({ path: ["tools", "builtin"], value: builtin });
  }
  return changes.length > 0 ? encodeLike(bytes, editYaml(text, changes)) : bytes;
}
