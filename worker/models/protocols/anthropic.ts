import { createAnthropic } from "@ai-sdk/anthropic";
import type {
  JSONObject,
  LanguageModelV3CallOptions,
  LanguageModelV3Prompt,
} from "@ai-sdk/provider";
import type { ModelRequest } from "../../ports.ts";
import { budgetWithin, chooseEffort, type Guess } from "../effort.ts";
import { type Effort, EFFORTS, type Endpoint, isHostedAt } from "../endpoint.ts";
import { type Replay, toCallOptions } from "../prompt.ts";
import { isText } from "../wire.ts";
import { readAnthropic } from "./anthropic-stream.ts";
import type { Protocol } from "./protocol.ts";
import { throughSdk } from "./sdk.ts";

const MIN_BUDGET = 1024;
const CANNOT_THINK = /claude-(?:instant|2|3-(?!7))/;
const TAKES_BUDGET = /claude-(?:3-7|\w+-4(?![-.][6-9](?!\d)))/;
const LACKS_XHIGH = /claude-\w+-4[-.]6/;
/** These refuse thinking once anything before it has changed, unless told to drop it instead. */
const BINDS_THINKING = /claude-\w+-(?:5-[1-9](?!\d)|[6-9])/;

export const protocol: Protocol = {
  ...throughSdk((settings, id) => createAnthropic(settings)(id)),
  prepare,
  reader: readAnthropic,
};

const replay: Replay = {
  partOptions({ type, fidelity: { signature, redacted_data } = {} }) {
    if (type !== "thinking") return undefined;
    if (isText(redacted_data)) return { anthropic: { redactedData: redacted_data } };
    return isText(signature) ? { anthropic: { signature } } : undefined;
  },
  callId: /^[\w-]+$/,
};

function prepare(endpoint: Endpoint, request: ModelRequest): LanguageModelV3CallOptions {
  const { model_id } = endpoint.ref;
  const isAdaptive = endpoint.thinkingStyle
    ? endpoint.thinkingStyle === "effort"
    : model_id.includes("claude-") && !TAKES_BUDGET.test(model_id) && !CANNOT_THINK.test(model_id);
  const effort = chooseEffort(endpoint, request.thinkingLevel, guessFrom(model_id, isAdaptive));
  const options = toCallOptions(request, replay);
  markCacheBreakpoints(options.prompt);
  const asking = (anthropic: JSONObject, budget = 0): LanguageModelV3CallOptions => ({
    ...options,
    // The SDK adds the budget to the limit, and ours includes it already.
    maxOutputTokens: request.maxOutputTokens - budget,
    providerOptions: { anthropic },
  });

  if (!effort) return options;
  if (isAdaptive && effort !== "none") return asking(adaptiveThinking(endpoint, effort));
  const budgetTokens = budgetWithin(effort, request.maxOutputTokens);
  if (budgetTokens >= MIN_BUDGET && mayThinkOnBudget(options.prompt)) {
    return asking({ thinking: { type: "enabled", budgetTokens } }, budgetTokens);
  }
  return asking({ thinking: { type: "disabled" }, sendReasoning: isAdaptive });
}

function guessFrom(modelId: string, isAdaptive: boolean): Guess {
  const lacking = isAdaptive && LACKS_XHIGH.test(modelId) ? "xhigh" : undefined;
  return {
    reasoning: modelId.includes("claude-") ? !CANNOT_THINK.test(modelId) : undefined,
    efforts: EFFORTS.filter((effort) => effort !== lacking),
  };
}

function adaptiveThinking(endpoint: Endpoint, effort: Effort): JSONObject {
  const binds = isHostedAt(endpoint, "anthropic.com") && BINDS_THINKING.test(endpoint.ref.model_id);
  return {
    thinking: {
      type: "adaptive",
      display: "summarized",
      ...(binds && { blockBinding: { prefixMismatchBehavior: "drop_block" } }),
    },
    effort: effort === "minimal" ? "low" : effort,
  };
}

/**
 * On a budget, a turn that uses tools must have begun with thinking. One begun by another model or
 * at another level did not, so it is finished without. A user message that follows a tool's result
 * is sent in one message with it, and does not end the turn.
 */
function mayThinkOnBudget(prompt: LanguageModelV3Prompt): boolean {
  const turnStart = prompt.findLastIndex(
    ({ role, content }) => role === "assistant" && content.every((p) => p.type !== "tool-call"),
  );
  const firstStep = prompt.slice(turnStart + 1).find((message) => message.role === "assistant");
  return !firstStep || firstStep.content[0]?.type === "reasoning";
}

/**
 * Marks the system prompt, the end of this request and the end of the one before. The last is needed
 * since the cache is searched only 20 blocks back from a mark.
 */
function markCacheBreakpoints(prompt: LanguageModelV3Prompt): void {
  const lastReply = prompt.findLastIndex(({ role }) => role === "assistant");
  const system = prompt.findIndex(({ role }) => role === "system");
  const providerOptions = { anthropic: { cacheControl: { type: "ephemeral" } } };
  for (const index of [system, lastReply - 1, prompt.length - 1]) {
    const message = prompt[index];
    if (message) prompt[index] = { ...message, providerOptions };
  }
}
