import type { Model, ModelReply, ModelRequest } from "../ports.ts";
import type { SideUsage } from "../protocol/events.ts";
import type { UserPart } from "../protocol/messages.ts";

export interface Aside extends Pick<
  ModelRequest,
  "system" | "thinkingLevel" | "maxOutputTokens" | "idleTimeoutMs"
> {
  purpose: SideUsage["purpose"];
  parts: UserPart[];
}

/** One try at a question outside the conversation. The caller records `usage`. */
export async function askAside(
  model: Model,
  { purpose, parts, system, maxOutputTokens, ...settings }: Aside,
  signal: AbortSignal,
): Promise<{ text: string; ending: ModelReply["ending"]; usage?: SideUsage }> {
  const request: ModelRequest = {
    ...settings,
    system: system.trim(),
    tools: [],
    turns: [{ role: "user", parts }],
    maxOutputTokens: Math.min(maxOutputTokens, model.maxOutputTokens ?? Infinity),
  };
  const { parts: said, ending, usage, cost } = await model.generate(request, signal, () => {});
  return {
    text: said.map((part) => (part.type === "text" ? part.text : "")).join(""),
    ending,
    usage: usage && { type: "side_usage", purpose, model: model.ref, request: usage, cost },
  };
}
