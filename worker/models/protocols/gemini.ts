import { createGoogleGenerativeAI } from "@ai-sdk/google";
import type { JSONObject, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { ModelRequest } from "../../ports.ts";
import { budgetWithin, chooseEffort } from "../effort.ts";
import { type Effort, EFFORTS, type Endpoint } from "../endpoint.ts";
import { type Replay, toCallOptions } from "../prompt.ts";
import { isText } from "../wire.ts";
import { readGemini } from "./gemini-stream.ts";
import type { Protocol } from "./protocol.ts";
import { throughSdk } from "./sdk.ts";

const CANNOT_THINK = /gemini-(?:1|2\.0)/;
const LEVELS: readonly Effort[] = ["low", "medium", "high"];
/** The range of budgets that every 2.5 model accepts. Pro cannot turn thinking off. */
const MIN_BUDGET = 512;
const MAX_BUDGET = 24_576;

export const protocol: Protocol = {
  ...throughSdk((settings, id) => createGoogleGenerativeAI(settings)(id)),
  prepare,
  continued: (options, continuationToken) => ({
    ...options,
    providerOptions: { google: { ...options.providerOptions?.google, continuationToken } },
  }),
  reader: readGemini,
};

/** Gemini 3 demands a signature on calls; the SDK gives foreign ones Google's documented stand-in. */
const replay: Replay = {
  partOptions: ({ fidelity: { signature } = {} }) =>
    isText(signature) ? { google: { thoughtSignature: signature } } : undefined,
  callId: /^.+$/,
};

function prepare(endpoint: Endpoint, request: ModelRequest): LanguageModelV3CallOptions {
  const thinkingConfig = thinkingFor(endpoint, request);
  return { ...toCallOptions(request, replay), providerOptions: { google: { thinkingConfig } } };
}

function thinkingFor(endpoint: Endpoint, request: ModelRequest): JSONObject | undefined {
  const { model_id } = endpoint.ref;
  const takesBudget = endpoint.thinkingStyle
    ? endpoint.thinkingStyle === "budget"
    : model_id.includes("gemini-2.5");
  const effort = chooseEffort(endpoint, request.thinkingLevel, {
    reasoning: model_id.includes("gemini-") ? !CANNOT_THINK.test(model_id) : undefined,
    efforts: takesBudget ? EFFORTS : LEVELS,
  });
  if (!effort) return undefined;

  const includeThoughts = request.thinkingLevel !== "none";
  if (!takesBudget) {
    const thinkingLevel = effort === "none" ? "minimal" : effort === "max" ? "high" : effort;
    return { includeThoughts, thinkingLevel };
  }
  if (effort === "none" && !model_id.includes("-pro")) return { thinkingBudget: 0 };
  const budget = budgetWithin(effort, request.maxOutputTokens);
  return { includeThoughts, thinkingBudget: Math.min(MAX_BUDGET, Math.max(MIN_BUDGET, budget)) };
}
