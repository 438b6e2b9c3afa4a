// What sync leaves out and a runner needs: a key, secrets, and leave to run what runs by itself.
import type { FeatureHost } from "../../../feature.ts";
import { isSameEndpoint } from "../../../models/setup/base-url.ts";
import { findEntry, requireEntry } from "../../../models/setup/entries.ts";
import { withFoundKey } from "../../../models/setup/key-search.ts";
import { resolveAddress } from "../../../models/setup/resolve.ts";
import type { Kit, Luggage } from "../../../protocol/client/handover.ts";
import type { Commands } from "../../../protocol/client/index.ts";
import type { ParsedInputOf } from "../../../protocol/client/operation.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { keyVariablesOf } from "../../../protocol/key-variables.ts";
import { isSameModel, type ModelRef, TOUR_MODEL } from "../../../protocol/model.ts";
import { isOnDevice } from "../../../protocol/on-device.ts";
import { readEntries, runnablesAmong } from "../../../state/agent-entries.ts";
import type { AgentRef } from "../../../state/layout.ts";
import { Keyring } from "../../../state/mcp-keyring.ts";
import {
  type ModelEntry,
  readProjectConfig,
  updateProjectConfig,
} from "../../../state/project-config.ts";
import { trustIn } from "../../../state/trust-watch.ts";
import { readVault, updateVault } from "../../../state/vault.ts";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

export async function luggageOf(
  host: FeatureHost,
  agent: AgentRef,
  model?: ModelRef,
): Promise<Luggage> {
  const entry = await entryOf(host, agent, model);
  const { vault, mcpValues } = await secretsOf(host, agent);
  const runnables = await runnablesAmong(host, agent, await readEntries(host.files, agent));
  const address = entry && !entry.runner && new URL(resolveAddress(entry).baseUrl);
  return {
    obstacle: entry && obstacleOf(entry),
    hasKey: !!entry?.api_key,
    loopback: address && LOOPBACK.test(address.hostname) ? address.host : undefined,
    secrets: [vault, ...Object.values(mcpValues)].flatMap((values) => Object.keys(values)),
    runnables: runnables.map(({ kind, item: { key, content } }) => ({ kind, key, content })),
  };
}

export async function pack(
  host: FeatureHost,
  choices: ParsedInputOf<Commands["handover.equip"]>,
): Promise<Kit> {
  const { agent, approves } = choices;
  const kit = { agent, approves, ...(choices.sendsVault && (await secretsOf(host, agent))) };
  const entry = await entryOf(host, agent, choices.model);
  if (!entry) return kit;
  const obstacle = obstacleOf(entry, choices.runner);
  if (obstacle) throw new FloeError("model_stays", obstacle);
  const { provider, model_id, api_key } = entry;
  const { baseUrl } = resolveAddress(entry);
  const key = choices.sendsKey ? api_key : undefined;
  return { ...kit, model: { provider, model_id, baseUrl, needsKey: !!api_key, key } };
}

/** On the runner. Nothing else is stored unless the model can be opened. */
export async function unpack(host: FeatureHost, kit: Kit): Promise<void> {
  const { agent, model, vault, mcpValues = {} } = kit;
  if (model) await readyModel(host, agent.projectId, model);
  if (vault) await updateVault(host.files, agent, () => vault);
  for (const [server, values] of Object.entries(mcpValues)) {
    await new Keyring(host.files, agent).update(server, (keys) => ({ ...keys, values }));
  }
  for (const { kind, ...item } of kit.approves) {
    await trustIn(host, agent.projectId, kind).approve(item);
  }
  host.announce({ type: "agents_changed" });
}

export async function withdraw(
  host: FeatureHost,
  approvals: ParsedInputOf<Commands["handover.withdraw"]>["approvals"],
): Promise<void> {
  for (const { projectId, kind, key } of approvals) {
    await trustIn(host, projectId, kind).forget(key);
  }
}

async function readyModel(
  { files, variables, models }: FeatureHost,
  projectId: string,
  { baseUrl, needsKey, key, ...ref }: NonNullable<Kit["model"]>,
): Promise<void> {
  const entry = findEntry(await readProjectConfig(files, projectId), ref);
  // A key is only ever offered to the endpoint that it was saved for.
  if (!entry || !isSameEndpoint(resolveAddress(entry).baseUrl, baseUrl)) {
    const advice = "Look for a conflict under Devices, or choose another model.";
    throw new FloeError("model_missing", `${ref.model_id} has not reached the runner. ${advice}`);
  }
  if (key) {
    await updateProjectConfig(files, projectId, (config) => ({
      ...config,
      models: config.models.map((one) => (isSameModel(one, ref) ? { ...one, api_key: key } : one)),
    }));
  } else if (needsKey && !(variables && (await withFoundKey(entry, variables)))) {
    const advice = `Send the key along, or set ${keyVariablesOf(entry)[0]} where the runner runs.`;
    throw new FloeError("key_missing", `The runner has no key for ${ref.model_id}. ${advice}`);
  }
  await models.open(ref, projectId);
}

async function entryOf(
  { files, models }: FeatureHost,
  { projectId }: AgentRef,
  chosen?: ModelRef,
): Promise<ModelEntry | undefined> {
  const ref = chosen ?? (await models.defaultRef(projectId));
  if (!ref || isSameModel(ref, TOUR_MODEL)) return undefined;
  return requireEntry(await readProjectConfig(files, projectId), ref);
}

function obstacleOf(entry: ModelEntry, runner = entry.runner): string | undefined {
  const because = (reason: string): string =>
    `${entry.model_id} ${reason}, so the runner cannot use it. Choose another model first.`;
  if (isOnDevice(entry)) return because("runs inside this browser");
  if (entry.sync === false) return because("is set to stay on this device");
  if (entry.runner && entry.runner !== runner) return because("is reached through another runner");
  return undefined;
}

async function secretsOf(
  { files }: FeatureHost,
  agent: AgentRef,
): Promise<Required<Pick<Kit, "vault" | "mcpValues">>> {
  const servers = [...(await new Keyring(files, agent).all())];
  return {
    vault: await readVault(files, agent),
    // A sign-in stays: two devices that refresh one token lock each other out.
    mcpValues: Object.fromEntries(servers.map(([name, { values }]) => [name, values])),
  };
}
