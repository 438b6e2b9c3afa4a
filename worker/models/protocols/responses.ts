import { createOpenAI } from "@ai-sdk/openai";
import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { ModelRequest } from "../../ports.ts";
import type { Draft, Finish } from "../draft.ts";
import { chooseEffort, isOpenAiReasoner } from "../effort.ts";
import type { Endpoint } from "../endpoint.ts";
import { type Replay, toCallOptions } from "../prompt.ts";
import { readOpenAiUsage } from "../usage.ts";
import { fieldsOf, isText, itemsOf, numberOf } from "../wire.ts";
import type { Protocol, WireEvent } from "./protocol.ts";
import { throughSdk } from "./sdk.ts";

const MIN_OUTPUT_TOKENS = 16;
const MAX_CACHE_KEY_LENGTH = 64;

export const protocol: Protocol = {
  ...throughSdk((settings, id) => createOpenAI(settings).responses(id)),
  prepare,
  reader: (draft) => (event) => read(draft, event),
};

const replay: Replay = {
  partOptions({ type, fidelity: { id, encrypted_content, phase } = {} }) {
    if (type === "text" && isText(phase)) return { openai: { phase } };
    if (type !== "thinking" || !isText(id) || !isText(encrypted_content)) return undefined;
    return { openai: { itemId: id, reasoningEncryptedContent: encrypted_content } };
  },
  callId: /^[\w-]{1,64}$/,
};

function prepare(endpoint: Endpoint, request: ModelRequest): LanguageModelV3CallOptions {
  const guess = { reasoning: isOpenAiReasoner(endpoint.ref.model_id) || undefined };
  const effort = chooseEffort(endpoint, request.thinkingLevel, guess);
  const options = toCallOptions(request, replay);
  return {
    ...options,
    // Strict mode, which is the default here, would make every optional argument required.
    tools: options.tools?.map((tool) => ({ ...tool, strict: false })),
    maxOutputTokens: Math.max(MIN_OUTPUT_TOKENS, request.maxOutputTokens),
    providerOptions: {
      openai: {
        // Nothing is kept at the provider, so reasoning comes back encrypted for us to hold.
        store: false,
        promptCacheKey: request.cacheKey?.slice(-MAX_CACHE_KEY_LENGTH),
        ...(effort && { forceReasoning: true, reasoningEffort: effort }),
        ...(effort && effort !== "none" && { reasoningSummary: "auto" }),
      },
    },
  };
}

function read(draft: Draft, event: WireEvent): void {
  const key = numberOf(event.output_index) ?? String(event.item_id);
  const item = fieldsOf(event.item);
  const response = fieldsOf(event.response);
  switch (event.type) {
    case "response.output_item.added":
      if (item.type === "function_call") draft.openCall(key, String(item.name), item.call_id);
      break;
    case "response.output_text.delta":
    case "response.refusal.delta":
      draft.write(key, "text", event.delta);
      break;
    case "response.reasoning_summary_part.added":
      if (draft.textOf(key)) draft.write(key, "thinking", "\n\n");
      break;
    case "response.reasoning_summary_text.delta":
    case "response.reasoning_text.delta":
      draft.write(key, "thinking", event.delta);
      break;
    case "response.function_call_arguments.delta":
      draft.writeArguments(key, event.delta);
      break;
    case "response.output_item.done":
      readFinishedItem(draft, key, item);
      break;
    case "response.completed":
    case "response.incomplete":
      draft.usage = readOpenAiUsage(response.usage);
      draft.finish = toFinish(fieldsOf(response.incomplete_details).reason);
      break;
    case "response.failed":
      draft.finish = { fault: "server", reason: "failed" };
      break;
  }
}

/** Some servers send an item whole, with no deltas before it. */
function readFinishedItem(draft: Draft, key: string | number, item: WireEvent): void {
  const { type, id, encrypted_content, phase } = item;
  const isUnsent = !draft.textOf(key);
  if (type === "function_call" && isUnsent) {
    draft.openCall(key, String(item.name), item.call_id);
    draft.writeArguments(key, item.arguments);
  } else if (type === "message") {
    if (isUnsent) for (const { text } of itemsOf(item.content)) draft.write(key, "text", text);
    if (isText(phase) && draft.textOf(key)) draft.sign(key, "text", { phase });
  } else if (type === "reasoning" && isText(encrypted_content)) {
    // Earlier and later events carry other values; this is the one to send back.
    draft.sign(key, "thinking", { id, encrypted_content });
  }
}

function toFinish(reason: unknown): Finish {
  if (reason === "content_filter") return { fault: "content_filter", reason };
  return isText(reason) ? "length" : "stop";
}
