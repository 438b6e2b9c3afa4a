import { z } from "zod";

export const modelRef = z.object({ provider: z.string(), modelId: z.string() });
export type ModelRefDto = z.output<typeof modelRef>;

const pricing = z
  .object({ cacheRead: z.number(), cacheWrite: z.number(), output: z.number() })
  .describe("US dollars for a million tokens.");

const described = modelRef.extend({
  displayName: z.string().optional(),
  clientType: z.string().optional(),
  contextWindow: z.int().positive().optional(),
  maxTokens: z.int().positive().optional(),
  vision: z.boolean().optional(),
  pricing: pricing.optional(),
});

const model = described
  .extend({
    credential: z.object({ apiKeyMasked: z.string(), baseUrl: z.string() }).partial(),
    isDefault: z.boolean(),
    problem: z.string().optional(),
  })
  .meta({ id: "ModelInfo" });
export type ModelInfo = z.output<typeof model>;

const chosen = z.object({ defaultModel: modelRef, visionModel: modelRef }).partial();

export const modelsResponse = chosen.extend({ models: z.array(model) });
export type ModelsResponse = z.output<typeof modelsResponse>;

export const modelEntry = described.extend({
  baseUrl: z.string().nullish().describe("Left out, it stays. Null takes the provider's."),
  apiKey: z.string().optional().describe("Left out, the key saved for this endpoint stays."),
  clearApiKey: z.boolean().optional(),
  renamedFrom: modelRef.optional(),
});
export type ModelUpdateEntry = z.input<typeof modelEntry>;
export type ModelTestRequest = ModelUpdateEntry;

export const modelsUpdate = chosen.extend({ models: z.array(modelEntry).max(500) });
export type ModelsUpdateRequest = z.input<typeof modelsUpdate>;

export const testResponse = z.object({
  ok: z.boolean(),
  latencyMs: z.number().optional(),
  message: z.string().optional(),
});
export type ModelTestResponse = z.output<typeof testResponse>;
