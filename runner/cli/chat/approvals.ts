import { attempt, unwrap } from "../../../worker/protocol/failure.ts";
import { spelledOut } from "../printable.ts";
import { callInFull, rulesInFull, UNATTENDED, verdictOf } from "../run/approval.ts";
import { diffLines } from "../run/describe.ts";
import { hang, paint } from "../text.ts";
import type { Chat } from "./chat.ts";
import type { Step } from "./follow.ts";

/** In a script, only such a line is an answer. */
const ANSWER = /^(y(es)?|a(lways)?|no?(:.*)?)$/i;

export function paintDiff(diff: string): string[] {
  return diffLines(spelledOut(diff), paint);
}

/** Asks about one call at a time, and withdraws a question that was answered elsewhere. */
export class Approvals {
  #open?: { key: string; withdrawn: AbortController };
  #asked = new Set<string>();

  constructor(private readonly chat: Chat) {}

  get isAsking(): boolean {
    return this.#open !== undefined;
  }

  review(steps: Step[]): void {
    const waiting = new Map(
      steps
        .filter(({ item }) => item.state === "awaiting_approval")
        .map((step) => [`${step.sessionId} ${step.item.id}`, step]),
    );
    for (const key of this.#asked) if (!waiting.has(key)) this.#asked.delete(key);
    if (this.#open && waiting.has(this.#open.key)) return;
    this.#open?.withdrawn.abort();
    this.#open = undefined;
    const [key, step] = [...waiting].find(([one]) => !this.#asked.has(one)) ?? [];
    if (!key || !step) return;
    const withdrawn = new AbortController();
    this.#open = { key, withdrawn };
    this.#asked.add(key);
    void attempt(() => this.#ask(step, withdrawn.signal)).then((asked) => {
      if (!asked.ok) this.chat.say(asked.error.message, "red");
    });
  }

  /** Another engine asks anew. */
  forget(): void {
    this.review([]);
  }

  async #ask(step: Step, signal: AbortSignal): Promise<void> {
    const { client, terminal, words } = this.chat;
    const { sessionId, item } = step;
    const { offer = [] } = item;
    this.chat.print(this.#describe(step));
    const label = words.run.question(offer.length > 0 ? "y/a/n" : "y/n").trim();
    const answer = await terminal.ask({ label, expects: ANSWER, signal });
    if (signal.aborted) return;
    if (answer === undefined && terminal.isInteractive) return void this.chat.interrupt();
    if (answer === undefined) this.chat.say(words.run.nobodyToAsk, "yellow");

    const { always, ...verdict } =
      answer === undefined
        ? { decision: "deny" as const, reason: UNATTENDED, always: undefined }
        : verdictOf(answer, offer);
    const saved = always && (await client.submit("rules.change", { sessionId, add: always }));
    if (saved && !saved.ok) this.chat.say(saved.error.message, "red");
    unwrap(
      await client.submit("session.approve", { sessionId, toolCallId: item.callId, ...verdict }),
    );
  }

  #describe({ sessionId, item }: Step): string[] {
    const { run: words } = this.chat.words;
    const { change, outside, offer = [] } = item;
    const subagentId = sessionId === this.chat.sessionId ? undefined : sessionId;
    const rules = rulesInFull(offer);
    return [
      ...paint(callInFull(item, change, subagentId), "yellow").split("\n"),
      ...(outside ? [paint(words.outside(spelledOut(outside)), "yellow")] : []),
      ...hang("  ", paintDiff(change?.diff ?? "")),
      ...(change?.truncated ? ["  …"] : []),
      ...(rules ? [paint(words.always(rules), "dim")] : []),
    ];
  }
}
