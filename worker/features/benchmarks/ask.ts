// One question to a model outside any conversation, tried again as the loop's own requests are.
import { retryDelay } from "../../loop/retry.ts";
import { type Aside, askAside } from "../../models/aside.ts";
import type { Clock, Model } from "../../ports.ts";
import type { SideUsage } from "../../protocol/events.ts";
import { FloeError } from "../../protocol/failure.ts";
import { userMessage } from "../../protocol/messages.ts";

const MAX_OUTPUT_TOKENS = 8000;

export interface Asking {
  model: Model;
  clock: Clock;
  stopped: AbortSignal;
  onUsage: (usage: SideUsage) => Promise<void>;
}

/** `who` opens the message of a failure. A reply that was cut off counts as empty. */
export async function ask(
  { model, clock, stopped, onUsage }: Asking,
  system: string,
  question: string,
  who: string,
): Promise<string> {
  const aside: Aside = {
    purpose: "rubric",
    system,
    parts: [userMessage(question.toWellFormed())],
    thinkingLevel: "low",
    maxOutputTokens: Math.min(MAX_OUTPUT_TOKENS, Math.floor(model.contextWindow / 4)),
    idleTimeoutMs: 120_000,
  };
  for (let attempt = 1; ; attempt++) {
    const { text, ending, usage } = await askAside(model, aside, stopped);
    if (usage) await onUsage(usage);
    if (ending.status === "aborted") throw new FloeError("aborted", `${who} was stopped.`);
    if (ending.status === "completed") return ending.cutOff ? "" : text;
    const { code, message } = ending.failure;
    const delay = retryDelay(ending.failure, attempt);
    if (delay === undefined) throw new FloeError(code, `${who} failed: ${message}`);
    await clock.sleep(delay, stopped);
  }
}
