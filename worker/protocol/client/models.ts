import { z } from "zod";
import type { ClientType, ModelFailure, ModelRef, Pricing } from "../model.ts";
import { model } from "./fields.ts";
import { takes } from "./operation.ts";
import { inProject } from "./place.ts";

/** A provider that Floe knows how to reach. */
export interface Preset {
  id: string;
  name: string;
  /** A local one runs on the person's own machine and usually needs no key. */
  kind: "hosted" | "local";
  clientType: ClientType;
  baseUrl: string;
  /** The page where a key is made. */
  keyUrl?: string;
  /** A capable model at a moderate price, to preselect. */
  suggestedModel?: string;
  /** It is reported to refuse requests from web pages. */
  mayRefuseBrowsers?: boolean;
}

/** What the catalogue or an endpoint's own list says about a model. */
export interface ModelFacts {
  id: string;
  name?: string;
  contextWindow?: number;
  maxOutputTokens?: number;
  canThink?: boolean;
  vision?: boolean;
  pricing?: Pricing;
}

/** A configured model as clients see it. Its key never leaves the engine. */
export interface ModelView extends ModelRef {
  name: string;
  isDefault: boolean;
  /** It reads images for the models that cannot. */
  isVision: boolean;
  canSee: boolean;
  providerName: string;
  contextWindow: number;
  /** False only for a model that is known to have no thinking levels. */
  canThink: boolean;
  pricing?: Pricing;
  /** Absent, like `baseUrl`, when the entry's address cannot be worked out. */
  clientType?: ClientType;
  baseUrl?: string;
  maskedKey?: string;
  /** The device that it came from, which does not send its keys unasked. */
  syncedFrom?: string;
  /** The paired runner that makes its requests. */
  runner?: string;
  /** Why the entry cannot be used as it stands. */
  problem?: string;
  /** As in the entry, with nothing filled in from a preset. */
  written: { client_type?: string; base_url?: string; api_key_env?: string };
  /** What the entry itself says, for the form that edits it. */
  settings: ModelSettings;
}

/** The outcome of trying an endpoint. */
export type Probe<Value> = ({ ok: true; value: Value } | { ok: false; error: ModelFailure }) & {
  /** Set when the given address led nowhere and the outcome is that of this other spelling. */
  suggestedUrl?: string;
};

function line(label: string, limit: number): z.ZodString {
  return z.string().max(limit, `${label} holds at most ${limit} characters.`).trim();
}

function tokens(label: string): z.ZodInt {
  const problem = `${label} must be a whole number of tokens above zero.`;
  return z.int(problem).positive(problem);
}

const price = z.number("A price must be a number.").nonnegative("A price cannot be negative.");

const settings = z
  .object({
    display_name: line("The display name", 200),
    context_window: tokens("The context window"),
    max_tokens: tokens("The output limit"),
    pricing: z.object({
      cache_read: price,
      cache_write: price,
      cache_creation: price.optional(),
      output: price,
    }),
  })
  .partial();

const connection = z.object({
  provider: line("The provider's name", 100).min(1, "The provider has no name."),
  /** Left out, this and `base_url` are the preset's. */
  client_type: line("The protocol", 100).optional(),
  base_url: line("The base URL", 2000).optional(),
  /** Left out, a key that is saved for this same endpoint is used. Empty means no key. */
  api_key: line("The key", 8000).optional(),
  /** A paired runner to make the requests. Empty means none; left out, it stays as it was. */
  runner: line("The runner", 100).optional(),
  /** The entry that is being edited. */
  replaces: model.optional(),
});

const draft = connection.extend({
  model_id: line("The model's name", 300).min(1, "Choose a model or type its name."),
  ...settings.shape,
  /** Left out, these two stay as they were. */
  api_key_env: z
    .string()
    .regex(/^([A-Za-z_]\w*)?$/, "Give the name of the variable that holds the key, not the key.")
    .optional(),
  vision: z.boolean().optional(),
});

export type ModelSettings = z.output<typeof settings>;
export type Connection = z.output<typeof connection>;
export type ModelDraft = z.output<typeof draft>;

export const modelCommands = {
  /** Adds the model or replaces the entry of that name. The first one becomes the default. */
  "model.save": takes(draft).returns<ModelView>(),
  /** If it was the default, the first of the rest takes over. */
  "model.remove": takes(model).returns(),
  "model.setDefault": takes(model).returns(),
  "model.setVision": takes(model).returns(),
  /** Stores the model once it has embedded a word. Without one, search goes by keyword alone. */
  "model.setEmbedding": takes(z.object({ model: draft.optional() })).returns(),
};

export const modelQueries = {
  "model.list": takes(inProject).returns<ModelView[]>(),
  "model.embedding": takes(z.object({})).returns<ModelView | undefined>(),
  "model.presets": takes(z.object({})).returns<Preset[]>(),
  /** A preset's models from the built-in table, with no request. */
  "model.catalogue": takes(z.object({ provider: z.string() })).returns<ModelFacts[]>(),
  /** The mask of the key that the connection would use if it brought none. */
  "model.savedKey": takes(connection.extend({ model_id: z.string().optional() })).returns<
    string | undefined
  >(),
  /** Asks the endpoint which models it serves. */
  "model.discover": takes(connection).returns<Probe<ModelFacts[]>>(),
  /** Sends the model one tiny request. Nothing is stored. */
  "model.test": takes(draft).returns<Probe<{ durationMs: number }>>(),
};
