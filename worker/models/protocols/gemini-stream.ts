import type { AssistantPart } from "../../protocol/messages.ts";
import type { Draft, Finish } from "../draft.ts";
import { fieldsOf, isText, itemsOf, numberOf } from "../wire.ts";
import type { WireEvent } from "./protocol.ts";

const FILTERED = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|LANGUAGE/;
const BROKEN = /MALFORMED|UNEXPECTED|MISSING|TOO_MANY|OTHER/;

export function readGemini(draft: Draft): (event: WireEvent) => void {
  /** Gemini does not number its parts: pieces of one kind in a row make one. */
  let current: { key: number; type?: AssistantPart["type"]; isSigned?: boolean } = { key: 0 };
  /** A very long reply takes several requests, each counted from zero. */
  let earlierOutput = 0;

  function readPart({ text, thought, thoughtSignature: signature, functionCall }: WireEvent): void {
    if (!functionCall && !isText(text) && !isText(signature)) return;
    const type = functionCall ? "tool_call" : thought ? "thinking" : "text";
    if (type === "tool_call" || type !== current.type || (current.isSigned && signature)) {
      current = { key: current.key + 1, type };
    }
    if (type === "tool_call") {
      const { name, id, args = {} } = fieldsOf(functionCall);
      draft.openCall(current.key, String(name), id);
      draft.writeArguments(current.key, typeof args === "string" ? args : JSON.stringify(args));
    } else {
      draft.write(current.key, type, text);
    }
    if (isText(signature)) {
      draft.sign(current.key, type, { signature });
      current.isSigned = true;
    }
  }

  function readUsage(counts: WireEvent): void {
    const count = (name: string): number => numberOf(counts[name]) ?? 0;
    if (counts.promptTokenCount === undefined) return;
    draft.usage = {
      input: count("promptTokenCount"),
      cached: count("cachedContentTokenCount"),
      cacheCreation: 0,
      output: earlierOutput + count("candidatesTokenCount") + count("thoughtsTokenCount"),
    };
  }

  return (event) => {
    const [{ content, finishReason, continuationToken } = {}] = itemsOf(event.candidates);
    const { blockReason } = fieldsOf(event.promptFeedback);
    itemsOf(fieldsOf(content).parts).forEach(readPart);
    readUsage(fieldsOf(event.usageMetadata));
    if (finishReason === "CONTINUATION" && isText(continuationToken)) {
      earlierOutput = draft.usage?.output ?? 0;
      draft.continuation = continuationToken;
    } else if (isText(finishReason)) draft.finish = toFinish(finishReason);
    else if (isText(blockReason)) draft.finish = { fault: "content_filter", reason: blockReason };
  };
}

function toFinish(reason: string): Finish {
  if (reason === "MAX_TOKENS" || reason === "CONTINUATION") return "length";
  if (FILTERED.test(reason)) return { fault: "content_filter", reason };
  // Compatible servers have their own words for an ordinary end.
  return BROKEN.test(reason) ? { fault: "malformed", reason } : "stop";
}
