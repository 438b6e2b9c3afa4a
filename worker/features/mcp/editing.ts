// Changes to an agent's servers. The files keep their comments and their shape.
import { applyEdits, modify } from "jsonc-parser";
import type { FeatureHost } from "../../feature.ts";
import { isRecord } from "../../protocol/config-path.ts";
import { FloeError } from "../../protocol/failure.ts";
import { changeAgentConfig } from "../../state/agent.ts";
import { inTurn } from "../../state/in-turn.ts";
import { parseJsonFile, PASTED, unwrapPasted } from "../../state/json-file.ts";
import { type AgentRef, agentStateDirectory } from "../../state/layout.ts";
import { extractSecrets } from "../../state/mcp-secrets.ts";
import { readOptionalText } from "../../state/optional-text.ts";
import { saveText } from "../../state/save-text.ts";
import { trustIn } from "../../state/trust-watch.ts";
import { entriesInFile, readEntries, runnableOf, TRUST_KIND } from "./catalogue.ts";
import { configOf, containerIn, entriesIn, MCP_FILE, type ServerEntry } from "./config.ts";
import { Keyring } from "../../state/mcp-keyring.ts";

const MAX_SERVERS = 50;
const FORMAT = { formattingOptions: { insertSpaces: true, tabSize: 2 } };

/** Throws unless every server in it is valid. */
export function entriesInPaste(pasted: string, file = PASTED): ServerEntry[] {
  const text = unwrapPasted(pasted);
  const isUrl = /^\s*https?:\/\/\S+\s*$/i.test(text);
  if (!isUrl && !text.includes("{")) {
    const program = 'A program is written {"command": "npx", "args": ["…"]}.';
    throw new FloeError(
      "bad_input",
      `${file} is neither an http(s):// address nor JSON. ${program}`,
    );
  }
  const entries = entriesIn(file, isUrl ? { url: text.trim() } : parseJsonFile(file, text));
  if (entries.length === 0) throw new FloeError("bad_input", `${file} holds no server.`);
  entries.forEach(configOf);
  return entries;
}

export async function findEntry(
  host: FeatureHost,
  agent: AgentRef,
  name: string,
): Promise<ServerEntry> {
  const { entries, problems } = await readEntries(host, agent);
  const entry = entries.find((one) => one.name === name);
  if (entry) return entry;
  throw new FloeError("bad_input", [`There is no MCP server “${name}”.`, ...problems].join(" "));
}

export async function addServers(
  host: FeatureHost,
  agent: AgentRef,
  added: ServerEntry[],
  replaces?: string,
): Promise<string[]> {
  const { entries } = await readEntries(host, agent);
  const others = entries.filter(({ name }) => name !== replaces).map(({ name }) => name);
  for (const { name } of added) {
    if (others.includes(name)) {
      throw new FloeError(
        "bad_input",
        `There is already a server named “${name}”. Rename one of them.`,
      );
    }
    if (others.push(name) > MAX_SERVERS) {
      throw new FloeError("too_large", `An agent has at most ${MAX_SERVERS} MCP servers.`);
    }
  }

  const keyring = new Keyring(host.files, agent);
  const inherited = replaces === undefined ? { values: {} } : await keyring.of(replaces);
  for (const { name, written, inputs } of added) {
    const { entry, values } = extractSecrets(written);
    const asked = inputs.filter(({ id }) => JSON.stringify(written).includes(`\${input:${id}}`));
    const described = isRecord(entry) && asked.length > 0 ? { inputs: asked, ...entry } : entry;
    await keyring.update(name, () => ({
      ...inherited,
      values: { ...inherited.values, ...values },
    }));
    await putEntry(host, agent, name, described);
    await trustIn(host, agent.projectId, TRUST_KIND).approve(
      runnableOf(agent, { name, written: described }),
    );
  }
  const names = added.map(({ name }) => name);
  if (replaces !== undefined && !names.includes(replaces))
    await removeServer(host, agent, replaces);
  return names;
}

export async function removeServer(
  host: FeatureHost,
  agent: AgentRef,
  name: string,
): Promise<void> {
  const entry = await findEntry(host, agent, name);
  await putEntry(host, agent, name, undefined);
  await new Keyring(host.files, agent).update(name, () => undefined);
  await trustIn(host, agent.projectId, TRUST_KIND).forget(runnableOf(agent, entry).key);
}

/** Switching a server on does not approve it. */
export async function switchServer(
  host: FeatureHost,
  agent: AgentRef,
  name: string,
  on: boolean,
): Promise<void> {
  const entry = await findEntry(host, agent, name);
  const trust = trustIn(host, agent.projectId, TRUST_KIND);
  const wasApproved = await trust.allows(runnableOf(agent, entry));
  const {
    disabled: _disabled,
    enabled: _enabled,
    ...rest
  } = isRecord(entry.written) ? entry.written : {};
  const written = on ? rest : { ...rest, disabled: true };
  await trust[wasApproved ? "approve" : "hold"](runnableOf(agent, { name, written }));
  await putEntry(host, agent, name, written);
}

/** Writes a server where it is, or else into mcp.json. Nothing for `written` removes it. */
async function putEntry(
  host: FeatureHost,
  agent: AgentRef,
  name: string,
  written: unknown,
): Promise<void> {
  const { files } = host;
  const known = (await readEntries(host, agent)).entries.find((one) => one.name === name);
  if (known && known.file !== MCP_FILE) {
    const isListed = typeof known.path.at(-1) === "number";
    const value = isListed && written !== undefined ? { name, config: written } : written;
    await changeAgentConfig(files, agent, [{ path: known.path, value }]);
    return;
  }
  await inTurn(files, async () => {
    const path = `${agentStateDirectory(agent)}/${MCP_FILE}`;
    const text = byName(await readOptionalText(files, path));
    const edits = modify(
      text,
      [...containerIn(parseJsonFile(MCP_FILE, text)), name],
      written,
      FORMAT,
    );
    await saveText(files, path, applyEdits(text, edits));
  });
}

/** A file that is empty, a list or one lone server becomes a map, which can take another. */
function byName(text: string): string {
  const entries = entriesInFile(MCP_FILE, text);
  const isMap = entries.every(({ name, path }) => path.at(-1) === name);
  if (isMap && entries.length > 0) return text;
  if (entries.length === 0 && /"\s*:\s*\{/.test(text)) return text;
  const mcpServers = Object.fromEntries(entries.map(({ name, written }) => [name, written]));
  return `${JSON.stringify({ mcpServers }, null, 2)}\n`;
}
