import type { ModelDraft, ModelView } from "../../../../worker/protocol/client/models.ts";
import { isSameModel, type ModelRef } from "../../../../worker/protocol/model.ts";
import { type ModelName, onlyFitting } from "../../../node/find-model.ts";
import type { Engine } from "../engine.ts";
import { badRequest } from "../errors.ts";
import { PROJECT, route } from "../route.ts";
import {
  modelEntry,
  type ModelInfo,
  type ModelRefDto,
  type ModelsResponse,
  modelsResponse,
  modelsUpdate,
  type ModelUpdateEntry,
  testResponse,
} from "../schemas/models.ts";

function toRef({ provider, modelId }: ModelRefDto): ModelRef {
  return { provider, model_id: modelId };
}

function fromRef({ provider, model_id }: ModelRef): ModelRefDto {
  return { provider, modelId: model_id };
}

/** The model that a request names, in full or by a half that fits only one of the project's. */
export async function modelIn(
  engine: Engine,
  { projectId }: { projectId: string },
  { provider, modelId }: ModelName,
): Promise<ModelRef | undefined> {
  if (provider !== undefined && modelId !== undefined) return toRef({ provider, modelId });
  if (provider === undefined && modelId === undefined) return undefined;
  return onlyFitting(await engine.query("model.list", { projectId }), { provider, modelId });
}

function describe(view: ModelView): ModelInfo {
  const { clientType, contextWindow, pricing, isDefault, problem } = view;
  return {
    ...{ ...fromRef(view), clientType, contextWindow, isDefault, problem },
    displayName: view.name,
    maxTokens: view.settings.max_tokens,
    vision: view.canSee,
    pricing: pricing && {
      cacheRead: pricing.cache_read,
      cacheWrite: pricing.cache_write,
      output: pricing.output,
    },
    credential: { apiKeyMasked: view.maskedKey, baseUrl: view.baseUrl },
  };
}

async function readModels(engine: Engine, projectId: string): Promise<ModelsResponse> {
  const all = await engine.query("model.list", { projectId });
  const [defaultModel] = all.filter(({ isDefault }) => isDefault).map(fromRef);
  const [visionModel] = all.filter(({ isVision }) => isVision).map(fromRef);
  return { defaultModel, visionModel, models: all.map(describe) };
}

function draftOf(entry: ModelUpdateEntry, stored: ModelView[]): ModelDraft {
  const { baseUrl, pricing } = entry;
  const replaces = toRef(entry.renamedFrom ?? entry);
  const before = stored.find((one) => isSameModel(one, replaces));
  return {
    ...toRef(entry),
    replaces: before && replaces,
    client_type: entry.clientType || before?.written.client_type,
    base_url: baseUrl === undefined ? before?.written.base_url : (baseUrl ?? undefined),
    api_key: entry.clearApiKey ? "" : entry.apiKey,
    display_name: entry.displayName,
    context_window: entry.contextWindow,
    max_tokens: entry.maxTokens,
    vision: entry.vision,
    pricing: pricing && {
      cache_read: pricing.cacheRead,
      cache_write: pricing.cacheWrite,
      cache_creation: before?.settings.pricing?.cache_creation,
      output: pricing.output,
    },
  };
}

export const modelRoutes = [
  route("listModels", `GET ${PROJECT}/models`, {
    summary: "List the models, with their keys masked",
    reply: modelsResponse,
    handle: ({ engine, params }) => readModels(engine, params.projectId),
  }),

  route("replaceModels", `PUT ${PROJECT}/models`, {
    summary: "Replace the models: those that are left out are removed",
    body: modelsUpdate,
    reply: modelsResponse,
    async handle({ engine, params, body: { models, defaultModel, visionModel } }) {
      const isListed = (ref: ModelRef): boolean =>
        models.some((one) => isSameModel(toRef(one), ref));
      if ([defaultModel, visionModel].some((one) => one && !isListed(toRef(one)))) {
        throw badRequest("defaultModel and visionModel must be among the models.");
      }
      const stored = await engine.query("model.list", params);
      for (const entry of models) {
        await engine.submit("model.save", { ...params, ...draftOf(entry, stored) });
      }
      if (defaultModel)
        await engine.submit("model.setDefault", { ...params, ...toRef(defaultModel) });
      if (visionModel) await engine.submit("model.setVision", { ...params, ...toRef(visionModel) });
      // Last, so that an entry which is refused costs no key.
      for (const { provider, model_id } of await engine.query("model.list", params)) {
        const ref = { provider, model_id };
        if (!isListed(ref)) await engine.submit("model.remove", { ...params, ...ref });
      }
      return readModels(engine, params.projectId);
    },
  }),

  route("testModel", `POST ${PROJECT}/models/test`, {
    summary: "Send a model one small request",
    body: modelEntry,
    reply: testResponse,
    async handle({ engine, params, body }) {
      const draft = draftOf(body, await engine.query("model.list", params));
      const probe = await engine.query("model.test", { ...params, ...draft });
      if (probe.ok) return { ok: true, latencyMs: probe.value.durationMs };
      return { ok: false, message: probe.error.message };
    },
  }),
];
