// Every secret that can travel, by a name that means the same on each device. The name of a
// service's key includes its address, so that no key is ever offered to another.
import { z } from "zod";
import type { Files } from "../../../../ports.ts";
import { ID } from "../../../../protocol/agent-ref.ts";
import { VARIABLE_NAME } from "../../../../protocol/client/vault.ts";
import type { SearchService } from "../../../../protocol/client/web.ts";
import { attempt } from "../../../../protocol/failure.ts";
import { allAgents, CONFIG_FILE, projectIds } from "../../../../state/agent.ts";
import { type AgentRef, agentStateDirectory, projectConfigPath } from "../../../../state/layout.ts";
import { Keyring } from "../../../../state/mcp-keyring.ts";
import {
  type ModelEntry,
  type ProjectConfig,
  readProjectConfig,
  updateProjectConfig,
} from "../../../../state/project-config.ts";
import { inlineSecrets } from "../../../../state/shareable.ts";
import { readVault, updateVault } from "../../../../state/vault.ts";

const id = z.string().regex(ID);
const slotSchema = z.union([
  z.tuple([z.enum(["model", "search"]), id], z.string()),
  z.tuple([z.literal("vault"), id, id, z.string().regex(VARIABLE_NAME)]),
  z.tuple([z.literal("mcp"), id, id, z.string(), z.string()]),
]);

export function modelSlot(projectId: string, entry: ModelEntry): string {
  return JSON.stringify(["model", projectId, entry.provider, entry.model_id, entry.base_url ?? ""]);
}

export function searchSlot(projectId: string, { provider, base_url = "" }: SearchService): string {
  return JSON.stringify(["search", projectId, provider, base_url]);
}

/** It throws if a file that holds some cannot be read, since they would seem to be deleted. */
export async function readSecrets(files: Files): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const projectId of await projectIds(files)) {
    const { models, web } = await readProjectConfig(files, projectId);
    for (const entry of models) {
      if (entry.api_key && entry.sync !== false)
        found.set(modelSlot(projectId, entry), entry.api_key);
    }
    if (web?.search?.api_key) found.set(searchSlot(projectId, web.search), web.search.api_key);
  }
  for (const agent of await allAgents(files)) {
    const put = (kind: string, names: string[], values: Record<string, string>): void => {
      for (const [name, value] of Object.entries(values)) {
        found.set(JSON.stringify([kind, agent.projectId, agent.agentId, ...names, name]), value);
      }
    };
    put("vault", [], await readVault(files, agent));
    // Sign-ins stay: a refresh token that two devices use is withdrawn from both.
    for (const [server, { values }] of await new Keyring(files, agent).all()) {
      put("mcp", [server], values);
    }
    for (const [server, values] of await writtenInto(files, agent)) put("mcp", [server], values);
  }
  return found;
}

async function writtenInto(
  files: Files,
  agent: AgentRef,
): Promise<ReturnType<typeof inlineSecrets>> {
  const lists = ["mcp.json", CONFIG_FILE].map(async (name) => {
    const path = `${agentStateDirectory(agent)}/${name}`;
    const read = await attempt(async () => inlineSecrets(name, await files.read(path)));
    return read.ok ? read.value : [];
  });
  return (await Promise.all(lists)).flat();
}

/** No value removes the secret. */
type Writer = (value?: string) => Promise<unknown>;

/** Nothing, unless this device has what the secret is for. */
export async function writerOf(files: Files, slot: string): Promise<Writer | undefined> {
  const parsed = await attempt(() => slotSchema.parse(JSON.parse(slot)));
  if (!parsed.ok) return undefined;
  const [kind, projectId, agentId = "", ...names] = parsed.value;
  if (kind === "model" || kind === "search") return keyWriterOf(files, projectId, slot);

  const agent = { projectId, agentId };
  if (!(await files.stat(agentStateDirectory(agent)))) return undefined;
  return (value) => {
    const withValue = (values: Record<string, string>): Record<string, string> => {
      const { [names.at(-1) ?? ""]: _, ...others } = values;
      return value === undefined ? others : { ...others, [names.at(-1) ?? ""]: value };
    };
    return kind === "vault"
      ? updateVault(files, agent, withValue)
      : new Keyring(files, agent).update(names[0] ?? "", (keys) => ({
          ...keys,
          values: withValue(keys.values),
        }));
  };
}

async function keyWriterOf(
  files: Files,
  projectId: string,
  slot: string,
): Promise<Writer | undefined> {
  const holderIn = ({ models, web }: ProjectConfig): { api_key?: string } | undefined =>
    web?.search && searchSlot(projectId, web.search) === slot
      ? web.search
      : models.find((entry) => entry.sync !== false && modelSlot(projectId, entry) === slot);
  if (!(await files.stat(projectConfigPath(projectId)))) return undefined;
  if (!holderIn(await readProjectConfig(files, projectId))) return undefined;
  return (key) =>
    updateProjectConfig(files, projectId, (config) => {
      const holder = holderIn(config);
      if (holder) holder.api_key = key;
      return config;
    });
}
