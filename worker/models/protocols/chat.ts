import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { JSONObject, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { ModelRequest } from "../../ports.ts";
import type { AssistantPart } from "../../protocol/messages.ts";
import { chooseEffort, isOpenAiReasoner } from "../effort.ts";
import { type Effort, type Endpoint, isHostedAt } from "../endpoint.ts";
import { type Replay, toCallOptions } from "../prompt.ts";
import { isText } from "../wire.ts";
import { readChat, REASONING_FIELDS } from "./chat-stream.ts";
import { growingBody } from "./growing-body.ts";
import type { Protocol } from "./protocol.ts";
import { throughSdk } from "./sdk.ts";

const REPLAY: Replay = {
  partOptions: ({ type, fidelity: { signature } = {} }) =>
    type === "tool_call" && isText(signature)
      ? { google: { thoughtSignature: signature } }
      : undefined,
  // The SDK would always name the field `reasoning_content`.
  messageOptions: (parts) => ({ openaiCompatible: reasoningFields(parts) }),
  callId: /^.{1,40}$/,
  hasTextOnlyResults: true,
};

const MISTRAL_REPLAY: Replay = { ...REPLAY, callId: /^[a-zA-Z0-9]{9}$/ };

/** These providers demand the field on every step, also on one that another model wrote. */
const SWITCH_REPLAY: Replay = {
  ...REPLAY,
  messageOptions: (parts) => ({
    openaiCompatible: { reasoning_content: "", ...reasoningFields(parts) },
  }),
};

const { write, split } = throughSdk((settings, id) =>
  createOpenAICompatible({ ...settings, name: "chat", includeUsage: true })(id),
);

export const protocol: Protocol = { prepare, write: growingBody(write), split, reader: readChat };

/** Many servers refuse a field they do not know, so each extra goes only where it is known. */
function prepare(endpoint: Endpoint, request: ModelRequest): LanguageModelV3CallOptions {
  const { model_id } = endpoint.ref;
  const isOpenAi = isHostedAt(endpoint, "openai.com");
  const isReasoner = isOpenAiReasoner(model_id);
  const guess = { reasoning: isOpenAi ? isReasoner : undefined };
  const effort = chooseEffort(endpoint, request.thinkingLevel, guess);
  const options = toCallOptions(request, replayFor(endpoint));
  const extras = effort ? thinkingFields(endpoint, effort) : {};

  if (isOpenAi || isReasoner) {
    extras.max_completion_tokens = options.maxOutputTokens;
    delete options.maxOutputTokens;
  }
  if (isReasoner) delete options.temperature;
  if (isOpenAi) extras.prompt_cache_key = request.cacheKey;
  if (isHostedAt(endpoint, "openrouter.ai") && model_id.includes("anthropic/")) {
    extras.cache_control = { type: "ephemeral" };
  }
  return { ...options, providerOptions: { chat: extras } };
}

function thinkingFields(endpoint: Endpoint, effort: Effort): JSONObject {
  if (isHostedAt(endpoint, "openrouter.ai")) return { reasoning: { effort } };
  if (endpoint.thinkingStyle !== "switch") return { reasoningEffort: effort };
  if (effort === "none") return { thinking: { type: "disabled" } };
  return { thinking: { type: "enabled" }, reasoningEffort: endpoint.efforts && effort };
}

function replayFor(endpoint: Endpoint): Replay {
  if (isHostedAt(endpoint, "mistral.ai")) return MISTRAL_REPLAY;
  return endpoint.thinkingStyle === "switch" ? SWITCH_REPLAY : REPLAY;
}

function reasoningFields(parts: AssistantPart[]): JSONObject {
  const texts: Record<string, string> = {};
  const details: JSONObject[] = [];
  for (const part of parts) {
    if (part.type !== "thinking") continue;
    const { reasoning_field, reasoning_details } = part.fidelity ?? {};
    const field = REASONING_FIELDS.find((name) => name === reasoning_field);
    if (field) texts[field] = (texts[field] ?? "") + part.thinking;
    if (Array.isArray(reasoning_details)) details.push(...(reasoning_details as JSONObject[]));
  }
  return details.length > 0 ? { ...texts, reasoning_details: details } : texts;
}
