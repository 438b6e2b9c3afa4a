// The model form's text, and its conversion to and from what the engine takes.
import type {
  Connection,
  ModelDraft,
  ModelFacts,
  ModelView,
  Preset,
} from "../../../worker/protocol/client/models.ts";
import type { ModelRef, Pricing } from "../../../worker/protocol/model.ts";
import { isOnDevice, ON_DEVICE } from "../../../worker/protocol/on-device.ts";
import { t } from "../../strings/index.ts";

const CUSTOM_PROVIDER = "custom";

const BLANK = {
  provider: CUSTOM_PROVIDER,
  clientType: "openai-chat",
  baseUrl: "",
  key: "",
  runner: "",
  modelId: "",
  displayName: "",
  contextWindow: "",
  maxTokens: "",
  inputPrice: "",
  cachedPrice: "",
  outputPrice: "",
};

export type TextField = keyof typeof BLANK;
export type Problems = Partial<Record<TextField, string>>;

export interface FormValues extends Record<TextField, string> {
  /** Set when the person wants no key, although one is saved for the endpoint. */
  dropsKey: boolean;
  /** Has no field, and is carried along with the other prices. */
  cacheCreationPrice: number | undefined;
}

export function valuesForPreset(preset: Preset | undefined): FormValues {
  const blank = { ...BLANK, dropsKey: false, cacheCreationPrice: undefined };
  if (!preset) return blank;
  const { id: provider, clientType, baseUrl, suggestedModel = "" } = preset;
  return { ...blank, provider, clientType, baseUrl, modelId: suggestedModel };
}

/** What a link gives wins over its provider's preset. A link cannot bring a key. */
export function valuesFromLink(link: URLSearchParams, presets: Preset[]): FormValues {
  const given = (name: string): string => link.get(name)?.trim() ?? "";
  const isBare = !given("base_url") && !given("client_type") && !given("model_id");
  const provider = given("provider") || (isBare && presets[0]?.id) || CUSTOM_PROVIDER;
  const values = valuesForPreset(presets.find((preset) => preset.id === provider));
  return {
    ...values,
    provider,
    clientType: given("client_type").replace(/^openai$/, "openai-chat") || values.clientType,
    baseUrl: given("base_url") || values.baseUrl,
    modelId: given("model_id") || values.modelId,
    contextWindow: given("context_window"),
  };
}

export function valuesFromModel(model: ModelView): FormValues {
  const { display_name = "", context_window, max_tokens, pricing } = model.settings;
  return {
    ...valuesForPreset(undefined),
    provider: model.provider,
    clientType:
      model.clientType ??
      (isOnDevice({ ...model, ...model.written }) ? ON_DEVICE : BLANK.clientType),
    baseUrl: model.baseUrl ?? "",
    runner: model.runner ?? "",
    modelId: model.model_id,
    displayName: display_name,
    ...limitsAndPrices({ contextWindow: context_window, maxOutputTokens: max_tokens, pricing }),
  };
}

export function limitsAndPrices(facts: Omit<ModelFacts, "id">): Partial<FormValues> {
  return {
    contextWindow: facts.contextWindow?.toString() ?? "",
    maxTokens: facts.maxOutputTokens?.toString() ?? "",
    inputPrice: facts.pricing?.cache_write.toString() ?? "",
    cachedPrice: facts.pricing?.cache_read.toString() ?? "",
    outputPrice: facts.pricing?.output.toString() ?? "",
    cacheCreationPrice: facts.pricing?.cache_creation,
  };
}

export function toConnection(values: FormValues, replaces?: ModelRef): Connection {
  return {
    provider: values.provider.trim() || CUSTOM_PROVIDER,
    client_type: values.clientType,
    base_url: values.baseUrl,
    api_key: values.key.trim() || (values.dropsKey ? "" : undefined),
    runner: values.runner,
    replaces,
  };
}

/** Valid only while `problemsOf` finds none. */
export function toDraft(values: FormValues, replaces?: ModelRef): ModelDraft {
  return {
    ...toConnection(values, replaces),
    model_id: values.modelId,
    display_name: values.displayName.trim() || undefined,
    context_window: readTokens(values.contextWindow),
    max_tokens: readTokens(values.maxTokens),
    pricing: readPricing(values),
  };
}

export function problemsOf(values: FormValues): Problems {
  const say = t.models.form.problems;
  const isFilled = (field: TextField): boolean => values[field].trim() !== "";
  const problems: Problems = {};
  if (!isFilled("baseUrl") && values.clientType !== ON_DEVICE) problems.baseUrl = say.required;
  if (!isFilled("modelId")) problems.modelId = say.model;
  for (const field of ["contextWindow", "maxTokens"] as const) {
    if (isFilled(field) && !readTokens(values[field])) problems[field] = say.tokens;
  }
  const prices = ["inputPrice", "cachedPrice", "outputPrice"] as const;
  for (const field of prices) {
    if (isFilled(field) && readPrice(values[field]) === undefined) problems[field] = say.price;
    const isNeeded = field !== "cachedPrice" && prices.some(isFilled);
    if (isNeeded && !isFilled(field)) problems[field] = say.bothPrices;
  }
  return problems;
}

/** Reads "128000", "128,000", "128k" and "1.5M". "128.000" could be either, so it is refused. */
function readTokens(typed: string): number | undefined {
  const text = typed.trim().toLowerCase();
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?([km])$/.exec(text) ?? [];
  const isWhole = /^\d+(?:[,_\s]\d{3})*$/.test(text);
  const count = isWhole
    ? Number(text.replace(/\D/g, ""))
    : Math.round(Number(amount) * (unit === "k" ? 1e3 : 1e6));
  return Number.isSafeInteger(count) && count > 0 ? count : undefined;
}

/** A decimal comma is read as one unless it could be a thousands separator. */
function readPrice(typed: string): number | undefined {
  const text = typed
    .trim()
    .replace(/^\$/, "")
    .replace(/^(0|\d+(?!\d|,\d{3}$)),/, "$1.");
  return /^\d*\.?\d+(?:e-\d+)?$/.test(text) ? Number(text) : undefined;
}

function readPricing(values: FormValues): Pricing | undefined {
  const [cache_write, output] = [values.inputPrice, values.outputPrice].map(readPrice);
  if (cache_write === undefined || output === undefined) return undefined;
  const cache_read = readPrice(values.cachedPrice) ?? cache_write;
  return { cache_read, cache_write, cache_creation: values.cacheCreationPrice, output };
}
