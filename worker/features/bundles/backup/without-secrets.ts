// What a backup holds when no passphrase protects it.
import { stringify } from "smol-toml";
import type { Version } from "../../../protocol/checkpoints.ts";
import type { Backup } from "../../../protocol/client/backup.ts";
import { isRecord } from "../../../protocol/config-path.ts";
import { digestOf } from "../../../protocol/digest.ts";
import { attempt } from "../../../protocol/failure.ts";
import type { StoredEntry } from "../../../protocol/stored-data.ts";
import type { TraceRecord } from "../../../protocol/trace.ts";
import { shareableEntry, shareableSnapshot } from "../../../state/shareable.ts";
import { decodeText, encodeText, exactUtf8 } from "../../../state/text.ts";
import { parseToml } from "../../../state/toml-file.ts";
import { Mask } from "../../../tools/mask.ts";
import type { Contents } from "./members.ts";

const VAULT = /^\/[^/]+\/agents\/[^/]+\/(agent_state|mcp)\/\.vault\.toml$/;
const PROJECT_CONFIG = /^\/[^/]+\/\.project_config\.toml$/;
const AGENT_CONFIG = /^\/[^/]+\/agents\/[^/]+\/agent_state\/(mcp\.json|system_config\.yaml)$/;
const SNAPSHOT = /^\/[^/]+\/agents\/[^/]+\/snapshots\/[^/]+\.tar\.gz$/;
/** An MCP login keeps these beside its tokens, and the server's entry needs them. */
const ADDRESS_OF_LOGIN = /^(url|redirectUrl|metadataUrl)$/;
/** A shorter value, such as `production`, is more likely a word in a file than a leak. */
const SHORTEST_MASKED = 12;
/** These name things, and a trace would come apart if they changed. */
const NAMING_KEY = /(^|_)(id|type|role|timestamp|workspace|scratchpad|runtime|provider)$/;

/** Takes secrets out of the files that keep them, and then masks their values everywhere else. */
export async function withoutSecrets(
  all: Contents,
): Promise<{ contents: Contents } & Omit<Backup, "bytes">> {
  const secrets: Record<string, string> = {};
  const contents = new Map(all.contents);
  const store = async (bytes: Uint8Array): Promise<{ hash: string; size: number }> => {
    const hash = await digestOf(bytes);
    contents.set(hash, bytes);
    return { hash, size: bytes.length };
  };

  const cleaned: StoredEntry[] = [];
  const leftOut: string[] = [];
  for (const entry of all.entries) {
    const before = entry.kind === "file" ? contents.get(entry.content) : undefined;
    const after = before && (await attempt(() => emptied(entry.path, before, secrets)));
    if (!after || (after.ok && after.value === before)) cleaned.push(entry);
    else if (!after.ok) leftOut.push(entry.path);
    else if (after.value) cleaned.push(holding(entry, await store(after.value)));
  }

  const mask = new Mask(secrets);
  const replaced = new Map<string, { hash: string; size: number }>();
  for (const [hash, bytes] of Object.keys(secrets).length > 0 ? [...contents] : []) {
    const text = exactUtf8(bytes) ?? "";
    const masked = mask.apply(text);
    if (masked !== text) replaced.set(hash, await store(encodeText(masked)));
  }
  const masked: string[] = [];
  const entries = cleaned.map((entry) => {
    const other = entry.kind === "file" && replaced.get(entry.content);
    if (other) masked.push(entry.path);
    return other ? holding(entry, other) : entry;
  });
  const versionOf = (version?: Version): Version | undefined =>
    version && "hash" in version ? { ...version, ...replaced.get(version.hash) } : version;
  const histories = all.histories.map((history) => ({
    ...history,
    steps: history.steps.map((step) => ({
      ...step,
      revisions: step.revisions.map((one) => {
        return { ...one, before: versionOf(one.before), after: versionOf(one.after) };
      }),
    })),
  }));
  const sessions = all.sessions.map(({ summary, records }) => ({
    summary,
    records: records.map((record) => maskedWithin(record, mask) as TraceRecord),
  }));
  const preferences = maskedWithin(all.preferences, mask) as Contents["preferences"];
  return { contents: { entries, histories, sessions, preferences, contents }, masked, leftOut };
}

/** A file without its secrets, which are added to `secrets`, or nothing if it has only those. */
async function emptied(
  path: string,
  bytes: Uint8Array,
  secrets: Record<string, string>,
): Promise<Uint8Array | undefined> {
  const note = (name: string, value: unknown): void => {
    if (isRecord(value)) return Object.entries(value).forEach((inner) => note(...inner));
    if (typeof value !== "string" || value.length < SHORTEST_MASKED) return;
    if (ADDRESS_OF_LOGIN.test(name)) return;
    let key = name;
    while (Object.hasOwn(secrets, key) && secrets[key] !== value) key += "_";
    secrets[key] = value;
  };
  if (AGENT_CONFIG.test(path)) return shareableEntry({ path, kind: "file", bytes }).bytes;
  if (SNAPSHOT.test(path)) return shareableSnapshot(bytes);
  if (VAULT.test(path)) {
    note("", parseToml(decodeText(bytes), path));
    return undefined;
  }
  if (!PROJECT_CONFIG.test(path)) return bytes;

  const config = parseToml(decodeText(bytes), path);
  const holders = tablesIn(config).filter((table) => "api_key" in table);
  for (const table of holders) {
    note("api_key", table.api_key);
    delete table.api_key;
  }
  // Written anew in any case, since a comment may hold an old key.
  return encodeText(stringify(config));
}

function tablesIn(value: unknown): Record<string, unknown>[] {
  if (Array.isArray(value)) return value.flatMap(tablesIn);
  return isRecord(value) ? [value, ...Object.values(value).flatMap(tablesIn)] : [];
}

function holding(entry: StoredEntry, { hash, size }: { hash: string; size: number }): StoredEntry {
  return { ...entry, kind: "file", content: hash, size };
}

function maskedWithin(value: unknown, mask: Mask): unknown {
  if (typeof value === "string") return mask.apply(value);
  if (Array.isArray(value)) return value.map((inner) => maskedWithin(inner, mask));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      key,
      NAMING_KEY.test(key) ? inner : maskedWithin(inner, mask),
    ]),
  );
}
