import type { Command } from "commander";
import type { Client } from "../../../worker/protocol/client/index.ts";
import type { ModelView } from "../../../worker/protocol/client/models.ts";
import { FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import { keyVariablesOf } from "../../../worker/protocol/key-variables.ts";
import {
  CLIENT_TYPES,
  isSameModel,
  type ModelRef,
  type Pricing,
} from "../../../worker/protocol/model.ts";
import { fullName, onlyFitting } from "../../node/find-model.ts";
import { parseCount, parsePrice, type PlaceFlags, withProjectOptions } from "../options.ts";
import { formatCount, print, printJson, printTable } from "../print.ts";
import { oneLine } from "../printable.ts";
import type { Words } from "../words/index.ts";
import { configAction } from "./action.ts";

interface AddFlags extends PlaceFlags {
  provider: string;
  modelId: string;
  apiKey?: string;
  apiKeyEnv?: string;
  baseUrl?: string;
  clientType?: string;
  displayName?: string;
  contextWindow?: number;
  maxTokens?: number;
  vision?: boolean;
  priceCacheRead?: number;
  priceCacheWrite?: number;
  priceOutput?: number;
  setDefault?: boolean;
}

const CHOICES = [
  ["default", "make a model the default", "model.setDefault", "isDefault"],
  ["vision", "choose the model that reads images for the others", "model.setVision", "isVision"],
  ["remove", "remove a model and its key", "model.remove", "removed"],
] as const;

export function defineModel(command: Command): void {
  withProjectOptions(command.command("add"))
    .description("add a model, or change the given settings of one")
    .requiredOption(
      "--provider <name>",
      "anthropic, openai, google, deepseek, ollama… or your own name",
    )
    .requiredOption("--model-id <id>", "the model's name at the provider")
    .option("--api-key <key>", "store this key in the project's configuration")
    .option("--api-key-env <name>", "read the key from this variable, or from .env")
    .option("--base-url <url>", "the endpoint, for a provider that Floe does not know")
    .option("--client-type <protocol>", CLIENT_TYPES.join(", "))
    .option("--display-name <name>", "the name to show")
    .option("--context-window <tokens>", "the size of the model's context", parseCount)
    .option("--max-tokens <tokens>", "the most that it can write in one reply", parseCount)
    .option("--vision", "it reads images")
    .option("--no-vision", "it reads only text")
    .option("--price-cache-read <usd>", "for a million cached input tokens", parsePrice)
    .option("--price-cache-write <usd>", "for a million other input tokens", parsePrice)
    .option("--price-output <usd>", "for a million output tokens", parsePrice)
    .option("--set-default", "make it the default, as the first model always is")
    .action(configAction(add));

  withProjectOptions(command.command("list"))
    .description("list the models, with their keys masked")
    .option("--json", "print a JSON array")
    .action(configAction(list));

  withProjectOptions(command.command("embedding"))
    .description("choose the model that lets knowledge be searched by meaning; no flags for none")
    .option("--provider <name>", "a provider that is set up already lends its endpoint and key")
    .option("--model-id <id>", "the embedding model's name at the provider")
    .option("--base-url <url>", "the endpoint, for a provider that Floe does not know")
    .action(configAction(chooseEmbedding));

  for (const [name, summary, operation, wording] of CHOICES) {
    withProjectOptions(command.command(name))
      .description(summary)
      .option("--provider <name>", "needed only if several providers have this model")
      .requiredOption("--model-id <id>", "the model's name at the provider")
      .action(
        configAction(async (flags: PlaceFlags & { modelId: string }, client, words) => {
          const ref = onlyFitting(unwrap(await client.query("model.list", {})), flags);
          unwrap(await client.submit(operation, ref));
          print(words.models[wording](nameOf(ref)));
        }),
      );
  }
}

async function add(flags: AddFlags, client: Client, { models: words }: Words): Promise<void> {
  const ref = { provider: flags.provider, model_id: flags.modelId };
  const before = unwrap(await client.query("model.list", {})).find((one) => isSameModel(one, ref));
  const saved = unwrap(
    await client.submit("model.save", {
      ...ref,
      api_key: flags.apiKey ?? (flags.apiKeyEnv ? "" : undefined),
      api_key_env: flags.apiKeyEnv,
      base_url: flags.baseUrl ?? before?.written.base_url,
      client_type: flags.clientType ?? before?.written.client_type,
      display_name: flags.displayName,
      context_window: flags.contextWindow,
      max_tokens: flags.maxTokens,
      vision: flags.vision,
      pricing: pricingOf(flags, before?.pricing),
    }),
  );
  if (flags.setDefault) unwrap(await client.submit("model.setDefault", saved));
  print(words.saved(nameOf(saved)));
  if (flags.setDefault || saved.isDefault) print(words.isDefault(nameOf(saved)));
}

async function chooseEmbedding(
  { provider, modelId: model_id, baseUrl }: Partial<AddFlags>,
  client: Client,
  { knowledge: words }: Words,
): Promise<void> {
  if (!provider || !model_id) {
    if (provider ?? model_id ?? baseUrl)
      throw new FloeError("bad_input", "Give both --provider and --model-id.");
    unwrap(await client.submit("model.setEmbedding", {}));
    print(words.noModel);
    return;
  }
  const known = unwrap(await client.query("model.list", {})).find(
    (one) => one.provider === provider,
  );
  const model = { ...(baseUrl ? { base_url: baseUrl } : known?.written), provider, model_id };
  unwrap(await client.submit("model.setEmbedding", { model }));
  print(words.isModel(nameOf(model)));
}

function pricingOf(flags: AddFlags, before: Pricing | undefined): Pricing | undefined {
  if ((flags.priceCacheRead ?? flags.priceCacheWrite ?? flags.priceOutput) === undefined) return;
  const {
    priceCacheWrite: cache_write = before?.cache_write,
    priceOutput: output = before?.output,
  } = flags;
  if (cache_write === undefined || output === undefined) {
    throw new FloeError("bad_input", "A price needs both --price-cache-write and --price-output.");
  }
  const cache_read = flags.priceCacheRead ?? before?.cache_read ?? cache_write;
  return { ...before, cache_read, cache_write, output };
}

async function list(
  { json }: PlaceFlags & { json?: boolean },
  client: Client,
  { models: words }: Words,
): Promise<void> {
  const models = unwrap(await client.query("model.list", {}));
  if (json) printJson(models);
  else if (models.length === 0) print(words.none);
  else printTable(words.columns, models.map(rowOf));
}

function rowOf(model: ModelView): string[] {
  const [variable = ""] = keyVariablesOf({ ...model.written, provider: model.provider });
  return [
    model.provider,
    model.model_id,
    [model.isDefault && "default", model.isVision && "vision"].filter(Boolean).join(", "),
    formatCount(model.contextWindow),
    model.maskedKey ?? `$${variable}`,
    model.problem ?? model.baseUrl ?? "",
  ];
}

function nameOf(model: ModelRef): string {
  return oneLine(fullName(model));
}
