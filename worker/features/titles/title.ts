import { askAside } from "../../models/aside.ts";
import type { Model } from "../../ports.ts";
import type { SideUsage } from "../../protocol/events.ts";
import { userMessage } from "../../protocol/messages.ts";
import prompt from "./prompt.md?raw";

const QUOTED_LENGTH = 2000;
const MAX_LENGTH = 80;

/** Asks for a title outside the conversation. A failure or a rambling answer gives none. */
export async function writeTitle(
  model: Model,
  firstMessage: string,
  signal: AbortSignal,
): Promise<{ title?: string; usage?: SideUsage }> {
  const opening = userMessage(firstMessage.trim().slice(0, QUOTED_LENGTH).toWellFormed());
  const { text, ending, usage } = await askAside(
    model,
    {
      purpose: "title",
      system: prompt,
      parts: [opening],
      thinkingLevel: "none",
      // Some models think even when asked not to.
      maxOutputTokens: 1024,
      idleTimeoutMs: 60_000,
    },
    signal,
  );
  return { title: ending.status === "completed" && !ending.cutOff ? tidy(text) : undefined, usage };
}

function tidy(answer: string): string | undefined {
  const [line = ""] = answer
    .replace(/^[^]*<\/think>/, "")
    .trim()
    .split("\n");
  if (line.length > MAX_LENGTH) return undefined;
  const title = line
    .replace(/^[#*\s]*(title[*\s]*:)?[*\s]*/i, "")
    .replace(/[*.。\s]+$/, "")
    .replace(/^["'`“「](.*?)[.。]?["'`”」]$/, "$1");
  return title || undefined;
}
