import type { ModelView } from "../../protocol/client/models.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { CLIENT_TYPES, type ClientType, type Pricing } from "../../protocol/model.ts";
import { isOnDevice, ON_DEVICE, ON_DEVICE_CONTEXT } from "../../protocol/on-device.ts";
import type { ModelEntry } from "../../state/project-config.ts";
import { catalogueModel } from "../catalogue/catalogue.ts";
import { findPreset } from "../catalogue/presets.ts";
import type { Endpoint } from "../endpoint.ts";
import { tidyBaseUrl, withImpliedVersion } from "./base-url.ts";
import { maskKey, tidyKey } from "./keys.ts";

/** Assumed when neither the entry nor the catalogue gives one. */
const DEFAULT_CONTEXT_WINDOW = 128_000;
/** Ollama sets memory aside for the whole of the context that it is asked for. */
const OLLAMA_CONTEXT_WINDOW = 32_768;
const ON_DEVICE_ADDRESS: Address = {
  clientType: "openai-chat",
  baseUrl: "https://on-device.invalid",
};

export type Address = Pick<Endpoint, "clientType" | "baseUrl">;
export type Access = Address & Pick<Endpoint, "apiKey">;
type Located = Pick<ModelEntry, "provider" | "client_type" | "base_url">;

/** Where an entry's requests go. What it leaves out comes from its provider's preset. */
export function resolveAddress({ provider, client_type, base_url }: Located): Address {
  if (isOnDevice({ provider, client_type })) return ON_DEVICE_ADDRESS;
  const preset = findPreset(provider);
  const spelt = client_type || preset?.clientType || "openai-chat";
  const clientType = readClientType(spelt);
  const typed = base_url || preset?.baseUrl;
  if (!typed) throw new FloeError("bad_url", `The provider "${provider}" needs a base URL.`);
  const baseUrl = withImpliedVersion(tidyBaseUrl(typed), clientType);
  // Ollama speaks the other protocols only under /v1.
  const lacksVersion = provider === "ollama" && clientType !== "ollama" && !baseUrl.endsWith("/v1");
  return { clientType, baseUrl: lacksVersion ? `${baseUrl}/v1` : baseUrl };
}

export function resolveAccess(entry: Located & Pick<ModelEntry, "api_key">): Access {
  return { ...resolveAddress(entry), apiKey: tidyKey(entry.api_key ?? "") || undefined };
}

export async function resolveEndpoint(entry: ModelEntry): Promise<Endpoint> {
  return { ...resolveAccess(entry), ...(await resolveAbilities(entry)) };
}

export async function viewOf(
  entry: ModelEntry,
  isDefault: boolean,
  isVision = false,
): Promise<ModelView> {
  const { provider, model_id, display_name, context_window, max_tokens } = entry;
  const { client_type, base_url, api_key_env } = entry;
  const { contextWindow, reasoning, vision, pricing } = await resolveAbilities(entry);
  const address = await attempt(() => resolveAddress(entry));
  const access = await attempt(() => resolveAccess(entry));
  return {
    provider,
    model_id,
    name: display_name || (await catalogueModel(entry))?.name || model_id,
    providerName: findPreset(provider)?.name ?? provider,
    isDefault,
    isVision,
    contextWindow,
    canThink: reasoning !== false,
    canSee: vision !== false,
    pricing,
    runner: entry.runner,
    maskedKey: maskKey(entry.api_key),
    syncedFrom: entry.synced_from,
    ...(address.ok && !isOnDevice(entry) && address.value),
    problem: access.ok ? undefined : access.error.message,
    written: { client_type, base_url, api_key_env },
    settings: { display_name, context_window, max_tokens, pricing: pricingOf(entry) },
  };
}

async function resolveAbilities(entry: ModelEntry): Promise<Omit<Endpoint, keyof Access>> {
  const known = await catalogueModel(entry);
  return {
    ref: { provider: entry.provider, model_id: entry.model_id },
    contextWindow: entry.context_window ?? known?.contextWindow ?? assumedWindow(entry),
    isOnDevice: isOnDevice(entry) || undefined,
    maxOutputTokens: entry.max_tokens ?? known?.maxOutputTokens,
    pricing: pricingOf(entry) ?? known?.pricing,
    vision: isOnDevice(entry) ? false : (entry.vision ?? known?.vision),
    reasoning: known?.canThink,
    efforts: known?.efforts,
    thinkingStyle: known?.thinkingStyle,
  };
}

function assumedWindow(entry: Located): number {
  if (isOnDevice(entry)) return ON_DEVICE_CONTEXT;
  const isOllama = (entry.client_type || entry.provider) === "ollama";
  return isOllama ? OLLAMA_CONTEXT_WINDOW : DEFAULT_CONTEXT_WINDOW;
}

function pricingOf({ pricing }: ModelEntry): Pricing | undefined {
  if (!pricing) return undefined;
  const { cache_write, cache_read = cache_write, cache_creation, output } = pricing;
  return { cache_read, cache_write, cache_creation, output };
}

function readClientType(spelt: string): ClientType {
  if (spelt === "openai") return "openai-chat";
  const clientType = CLIENT_TYPES.find((known) => known === spelt);
  if (clientType) return clientType;
  throw new FloeError(
    "bad_client_type",
    `Floe does not speak the protocol "${spelt}". Choose one of ${[...CLIENT_TYPES, ON_DEVICE].join(", ")}.`,
  );
}
