// A project's configuration syncs part by part, so that two devices can each add a model. Rules,
// the command policy, caps, keys and any key that Floe does not know are no part, and stay.
import { stringify } from "smol-toml";
import type { Files } from "../../../../ports.ts";
import { isRecord } from "../../../../protocol/config-path.ts";
import { FloeError } from "../../../../protocol/failure.ts";
import { isSameModel, type ModelRef } from "../../../../protocol/model.ts";
import { isOnDevice } from "../../../../protocol/on-device.ts";
import { isSameBytes } from "../../../../state/file-tree.ts";
import { projectConfigPath } from "../../../../state/layout.ts";
import {
  type ModelEntry,
  parseProjectConfig,
  type ProjectConfig,
  readProjectConfig,
  updateProjectConfig,
} from "../../../../state/project-config.ts";
import { decodeText, encodeText } from "../../../../state/text.ts";
import { modelSlot, searchSlot } from "../keys/slots.ts";
import { park, parkedKey } from "./parked-keys.ts";
import type { Place } from "./place.ts";

const ROLES = ["default_model", "vision_model", "embedding_model"] as const;
const REF_FIELDS = ["provider", "model_id"];
const SEARCH_FIELDS = ["provider", "base_url"];
const MODEL_FIELDS = [
  ...[...REF_FIELDS, "client_type", "base_url", "display_name"],
  ...["context_window", "max_tokens", "vision", "embedding", "pricing"],
];

interface Part {
  /** A configuration that holds only what is shared of this part, if there is any. */
  extract(config: ProjectConfig): object | undefined;
  isPrivate?(config: ProjectConfig): boolean;
  /** `config` with this part as `from` has it. */
  insert(config: ProjectConfig, from: ProjectConfig, arrival: Arrival): ProjectConfig;
  /** Where its key belongs, and the key. */
  keyed?(config: ProjectConfig): { slot: string; key?: string } | undefined;
}

interface Arrival {
  deviceName: string;
  key?: string;
}

/** The parts that this configuration may have something for. */
export function partsIn({ models }: ProjectConfig): string[] {
  return ["name", "search", ...ROLES, ...models.map(modelPart)];
}

export function settingPlace(files: Files, projectId: string, name: string): Place | undefined {
  const part = partNamed(projectId, name);
  if (!part) return undefined;
  const bytesIn = (config: ProjectConfig): Uint8Array | undefined => {
    const shared = part.extract(config);
    return shared && encodeText(stringify(shared));
  };
  const parse = (bytes: Uint8Array): ProjectConfig =>
    parseProjectConfig(decodeText(bytes), "This setting");

  return {
    shareable(bytes) {
      const shared = bytesIn(parse(bytes));
      if (shared) return shared;
      throw new FloeError("bad_input", "This text does not hold the setting that it is for.");
    },

    async read() {
      const config = await readProjectConfig(files, projectId);
      if (part.isPrivate?.(config)) return undefined;
      const bytes = bytesIn(config);
      return {
        body: bytes && { bytes },
        async replace(next, deviceName) {
          const from = next ? parse(next.bytes) : { models: [] };
          const [old, fresh] = [part.keyed?.(config), part.keyed?.(from)];
          const stays = old?.slot === fresh?.slot;
          if (old?.key && !stays) await park(files, old.slot, old.key);
          const key = stays ? old?.key : fresh && (await parkedKey(files, fresh.slot));
          let isSame = false as boolean;
          await updateProjectConfig(files, projectId, (now) => {
            isSame = isSameBytes(bytesIn(now), bytes) && part.keyed?.(now)?.key === old?.key;
            return isSame ? part.insert(now, from, { deviceName, key }) : now;
          });
          if (isSame && fresh && !stays) await park(files, fresh.slot);
          return isSame;
        },
      };
    },
  };
}

export function settingPath(projectId: string, part: string): string {
  return `${projectConfigPath(projectId)}/${part}`;
}

function partNamed(projectId: string, name: string): Part | undefined {
  const role = ROLES.find((one) => one === name);
  if (role) return rolePart(role);
  if (name === "search") return searchPart(projectId);
  if (name.startsWith("model ")) return entryPart(projectId, name);
  if (name !== "name") return undefined;
  return {
    extract: (config) =>
      config.name && config.name !== projectId ? pick(config, [name]) : undefined,
    insert: (config, from) => ({ ...config, name: from.name ?? projectId }),
  };
}

function rolePart(role: (typeof ROLES)[number]): Part {
  return {
    extract: ({ [role]: ref }) => ref && { [role]: pick(ref, REF_FIELDS) },
    isPrivate: ({ [role]: ref, models }) =>
      models.some((entry) => ref && isSameModel(entry, ref) && isPrivate(entry)),
    insert: (config, from) => ({ ...config, [role]: from[role] }),
  };
}

function searchPart(projectId: string): Part {
  return {
    extract: ({ web }) => web?.search && { web: { search: pick(web.search, SEARCH_FIELDS) } },
    keyed: ({ web }) =>
      web?.search && { slot: searchSlot(projectId, web.search), key: web.search.api_key },
    insert: (config, { web }, { key }) => ({
      ...config,
      web: { ...config.web, search: web?.search && { ...web.search, api_key: key } },
    }),
  };
}

function entryPart(projectId: string, name: string): Part {
  const entryIn = ({ models }: ProjectConfig): ModelEntry | undefined =>
    models.find((entry) => modelPart(entry) === name);
  const withEntry =
    <Value>(use: (entry: ModelEntry) => Value) =>
    (config: ProjectConfig): Value | undefined => {
      const entry = entryIn(config);
      return entry && use(entry);
    };
  return {
    extract: withEntry((entry) => ({ models: [pick(entry, MODEL_FIELDS)] })),
    isPrivate: (config) => withEntry(isPrivate)(config) ?? false,
    keyed: withEntry((entry) => ({ slot: modelSlot(projectId, entry), key: entry.api_key })),
    insert(config, from, { deviceName, key }) {
      const [old, fresh] = [entryIn(config), entryIn(from)];
      if (!fresh) return { ...config, models: config.models.filter((entry) => entry !== old) };
      // What this device added to an entry, such as a key's variable, was for that address.
      const stays = old && modelSlot(projectId, old) === modelSlot(projectId, fresh);
      const own = Object.entries(old ?? {}).filter(([field]) => !MODEL_FIELDS.includes(field));
      const kept = stays ? Object.fromEntries(own) : { synced_from: deviceName };
      const entry = { ...fresh, ...kept, api_key: key };
      const models = config.models.map((one) => (one === old ? entry : one));
      return { ...config, models: old ? models : [...models, entry] };
    },
  };
}

function modelPart({ provider, model_id }: ModelRef): string {
  const escaped = (text: string): string => encodeURIComponent(text.toWellFormed());
  return `model ${escaped(provider)} ${escaped(model_id)}`;
}

/** Weights are on one device, and an address with a password in it is a key. */
function isPrivate(entry: ModelEntry): boolean {
  return entry.sync === false || isOnDevice(entry) || /\/\/[^/]*@/.test(entry.base_url ?? "");
}

/** In a fixed order, so that equal settings are equal bytes. */
function pick(table: Record<string, unknown>, fields: string[]): Record<string, unknown> {
  const ordered = (value: unknown): unknown =>
    isRecord(value) ? pick(value, Object.keys(value).sort()) : value;
  return Object.fromEntries(fields.map((field) => [field, ordered(table[field])]));
}
