// An agent's servers, and whether each may be connected to.
import { z } from "zod";
import type { FeatureHost } from "../../feature.ts";
import type { McpServerView, McpStatus } from "../../protocol/client/mcp.ts";
import { attempt } from "../../protocol/failure.ts";
import { CONFIG_FILE } from "../../state/agent.ts";
import { parseJsonFile } from "../../state/json-file.ts";
import { type AgentRef, agentStateDirectory } from "../../state/layout.ts";
import { extractSecrets, isSecretName } from "../../state/mcp-secrets.ts";
import { readOptionalText } from "../../state/optional-text.ts";
import type { Runnable } from "../../state/trust.ts";
import { trustIn } from "../../state/trust-watch.ts";
import { readVault } from "../../state/vault.ts";
import { parseYamlFile } from "../../state/yaml-file.ts";
import {
  configOf,
  entriesIn,
  MCP_FILE,
  type ServerConfig,
  type ServerEntry,
  unheededIn,
} from "./config.ts";
import { Keyring } from "../../state/mcp-keyring.ts";
import { referencesIn } from "./references.ts";

export const TRUST_KIND = "mcp";
/** References that the session fills in. */
export const WORKSPACE_NAMES = ["workspaceFolder", "workspaceRoot", "CLAUDE_PROJECT_DIR"];
export const AGENT_FOLDER_NAMES = ["FLOE_AGENT_DIR", "CLAUDE_PLUGIN_ROOT"];
/** A shorter value under a harmless name, such as a region, is found all over harmless output. */
const SHORTEST_UNNAMED_SECRET = 12;

export interface Server {
  agent: AgentRef;
  entry: ServerEntry;
  definition: string;
  /** Absent if the entry is invalid. */
  config?: ServerConfig;
  values: Map<string, string>;
  wanted: McpServerView["values"];
  /** What keeps it from being tried. */
  obstacle?: McpStatus;
}

function definitionOf({ name, written }: Pick<ServerEntry, "name" | "written">): string {
  return JSON.stringify({ [name]: written }, null, 2);
}

export function runnableOf(
  { agentId }: AgentRef,
  entry: Pick<ServerEntry, "name" | "written">,
): Runnable {
  return { key: `${agentId}/${entry.name}`, content: definitionOf(entry) };
}

/** Throws `bad_config`. Any other file of the agent has none. */
export function entriesInFile(file: string, text: string): ServerEntry[] {
  if (file === MCP_FILE) return entriesIn(file, parseJsonFile(file, text));
  if (file !== CONFIG_FILE) return [];
  return entriesIn(file, parseYamlFile(file, text, z.looseObject({})), ["tools", "mcpServers"]);
}

export async function readEntries(
  { files }: FeatureHost,
  agent: AgentRef,
): Promise<{ entries: ServerEntry[]; problems: string[] }> {
  const [entries, problems]: [ServerEntry[], string[]] = [[], []];
  for (const file of [MCP_FILE, CONFIG_FILE]) {
    const text = await readOptionalText(files, `${agentStateDirectory(agent)}/${file}`);
    if (file === CONFIG_FILE && !text.includes("mcpServers")) continue;
    const read = await attempt(() => entriesInFile(file, text));
    if (!read.ok) problems.push(read.error.message);
    for (const entry of read.ok ? read.value : []) {
      if (!entries.some(({ name }) => name === entry.name)) entries.push(entry);
      else problems.push(`${file}: a second server named “${entry.name}” is left out.`);
    }
  }
  return { entries, problems: [...problems, ...entries.flatMap(unheededIn)] };
}

export async function examine(
  host: FeatureHost,
  agent: AgentRef,
  entry: ServerEntry,
): Promise<Server> {
  const server: Server = {
    agent,
    entry,
    definition: definitionOf(entry),
    values: new Map(),
    wanted: [],
  };
  const filled = await attempt(() => fill(host, server, configOf(entry)));
  if (!filled.ok)
    return { ...server, obstacle: { state: "invalid", detail: filled.error.message } };
  const { missing, ...found } = filled.value;
  const isApproved = await trustIn(host, agent.projectId, TRUST_KIND).allows(
    runnableOf(agent, entry),
  );

  function obstacle(): McpStatus | undefined {
    if (found.config.isOff) return { state: "off" };
    if (!isApproved)
      return { state: "needs_approval", detail: "It does not run until you approve it." };
    if (missing.length === 0) return undefined;
    return { state: "needs_values", detail: `It needs a value for ${missing.join(", ")}.` };
  }
  return { ...server, ...found, obstacle: obstacle() };
}

async function fill(
  { files, variables }: FeatureHost,
  { agent, entry }: Server,
  config: ServerConfig,
): Promise<Pick<Server, "values" | "wanted"> & { config: ServerConfig; missing: string[] }> {
  const references = referencesIn(config.endpoint).filter(
    ({ name }) => ![...WORKSPACE_NAMES, ...AGENT_FOLDER_NAMES].includes(name),
  );
  const { values: own } = await new Keyring(files, agent).of(entry.name);
  const stored = new Map(Object.entries({ ...(await readVault(files, agent)), ...own }));
  const values = new Map<string, string>();
  for (const { name } of references) {
    const value = stored.get(name) ?? (await variables?.get(name));
    if (value) values.set(name, value);
  }
  return {
    config,
    values,
    wanted: references.map(({ name }) => ({
      name,
      description: entry.inputs.find(({ id }) => id === name)?.description,
      isSet: values.has(name),
    })),
    missing: references
      .filter((one) => !one.isOptional && !values.has(one.name))
      .map(({ name }) => name),
  };
}

export type SecretHolder = Pick<Server, "agent" | "values"> & {
  entry: Pick<ServerEntry, "name" | "written">;
};

/** All of a server's that must not be shown to the model, by names for the mask. */
export async function secretsOf(
  { files }: FeatureHost,
  { agent, entry, values }: SecretHolder,
): Promise<Record<string, string>> {
  const keys = await attempt(() => new Keyring(files, agent).of(entry.name));
  const { values: kept = {}, login } = keys.ok ? keys.value : {};
  const own = [...Object.entries(kept), ...Object.entries(extractSecrets(entry.written).values)];
  const secrets = [
    ...own.filter(([name, value]) => isSecretName(name) || value.length >= SHORTEST_UNNAMED_SECRET),
    // One of the machine's, such as HOME, is a secret only if its name says so.
    ...[...values].filter(([name]) => isSecretName(name)),
    ...Object.entries({
      access_token: login?.tokens?.access_token,
      refresh_token: login?.tokens?.refresh_token,
      client_secret: login?.client?.client_secret,
    }),
  ];
  return Object.fromEntries(
    secrets.flatMap(([name, value]) =>
      value ? [[`${entry.name}.${name}`, value.replace(/^(Bearer|Basic|Token) +/i, "")]] : [],
    ),
  );
}
