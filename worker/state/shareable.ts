// An MCP entry that was written by hand may hold keys, which must not leave with the agent.
import { applyEdits, modify } from "jsonc-parser";
import { z } from "zod";
import type { ArchiveEntry } from "../protocol/archive/entries.ts";
import type { ConfigChange } from "../protocol/client/agents.ts";
import { isRecord } from "../protocol/config-path.ts";
import { parseJsonFile } from "./json-file.ts";
import { extractSecrets, isServer } from "./mcp-secrets.ts";
import { decodeText, encodeText } from "./text.ts";
import { editYaml } from "./yaml-edit.ts";
import { parseYamlFile } from "./yaml-file.ts";

const SERVER_FILE = /(?:^|agent_state\/)(mcp\.json|system_config\.yaml)$/;

/** A snapshot as others may have it. */
export async function shareableSnapshot(bytes: Uint8Array): Promise<Uint8Array> {
  const { readTar, writeTar } = await import("../protocol/archive/index.ts");
  const entries = await readTar(bytes);
  const shareable = entries.map(shareableEntry);
  const isSame = shareable.every((entry, index) => entry === entries[index]);
  return isSame ? bytes : writeTar(shareable, { gzip: true });
}

/** One of an agent's files, with `${input:NAME}` for each key. Throws if it cannot be checked. */
export function shareableEntry(entry: ArchiveEntry): ArchiveEntry {
  const file = SERVER_FILE.exec(entry.path)?.[1];
  if (!file) return entry;
  const text = decodeText(entry.bytes);
  const edited = file === "mcp.json" ? blankJson(file, text) : blankYaml(file, text);
  return edited === text ? entry : { ...entry, bytes: encodeText(edited) };
}

/** What `shareableEntry` leaves out, by the name of the server. */
export function inlineSecrets(path: string, bytes: Uint8Array): [string, Record<string, string>][] {
  const [file, text] = [SERVER_FILE.exec(path)?.[1], decodeText(bytes)];
  if (file === "mcp.json") return secretsIn(parseJsonFile(file, text));
  if (!file || !text.includes("mcpServers")) return [];
  return secretsIn(parseYamlFile(file, text, z.looseObject({})).tools);
}

function secretsIn(data: unknown, name?: string): [string, Record<string, string>][] {
  if (Array.isArray(data)) return data.flatMap((child) => secretsIn(child));
  if (!isRecord(data)) return [];
  const given = typeof data.name === "string" ? data.name : undefined;
  if (!isServer(data)) {
    return Object.entries(data).flatMap(([key, child]) => secretsIn(child, given ?? key));
  }
  const { values } = extractSecrets(data);
  return Object.keys(values).length > 0 ? [[name ?? given ?? "", values]] : [];
}

function blankJson(file: string, text: string): string {
  return changesIn(parseJsonFile(file, text), []).reduce(
    (edited, { path, value }) =>
      applyEdits(
        edited,
        modify(edited, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
      ),
    text,
  );
}

function blankYaml(file: string, text: string): string {
  if (!text.includes("mcpServers")) return text;
  const changes = changesIn(parseYamlFile(file, text, z.looseObject({})).tools, ["tools"]);
  return changes.length > 0 ? editYaml(text, changes) : text;
}

function changesIn(data: unknown, path: ConfigChange["path"]): ConfigChange[] {
  if (isServer(data)) {
    const { entry, values } = extractSecrets(data);
    return Object.keys(values).length > 0 ? [{ path, value: entry }] : [];
  }
  const children = Array.isArray(data)
    ? [...data.entries()]
    : Object.entries(isRecord(data) ? data : {});
  return children.flatMap(([key, child]) => changesIn(child, [...path, key]));
}
