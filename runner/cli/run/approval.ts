import type { ApprovalRule } from "../../../worker/protocol/approval-rules.ts";
import type { FileChange, ToolCall } from "../../../worker/protocol/messages.ts";
import type { TaskOptions, Verdict } from "../../node/conversation.ts";
import { remark, styled } from "../print.ts";
import { spelledOut } from "../printable.ts";
import type { Words } from "../words/index.ts";
import { describeCall, diffLines, subagentLabel } from "./describe.ts";
import { hasKeyboard, readTypedLine } from "./keyboard.ts";

export const UNATTENDED = "This run is unattended, so nobody can approve it. Do not try it again.";

/** Shows all of a call, and takes any other answer than those offered as the reason for a refusal. */
export function askOnTerminal(words: Words["run"], signal: AbortSignal): TaskOptions["ask"] {
  return async ({ payload: call, origin }, { change, outside, offer = [] }) => {
    remark(`? ${callInFull(call, change, origin?.[0])}`, "yellow");
    if (outside) remark(`  ${words.outside(spelledOut(outside))}`, "yellow");
    if (!hasKeyboard()) {
      remark(`  ${words.nobodyToAsk}`, "yellow");
      return { decision: "deny", reason: UNATTENDED };
    }
    for (const line of diffLines(spelledOut(change?.diff ?? ""), styled)) remark(`  ${line}`);
    if (change?.truncated) remark("  …", "dim");
    const rules = rulesInFull(offer);
    if (rules) remark(`  ${words.always(rules)}`, "dim");
    process.stderr.write(styled(`  ${words.question(rules ? "y/a/N" : "y/N")}`, "bold"));

    const answer = (await readTypedLine(signal))?.trim();
    if (answer === undefined) remark("");
    return verdictOf(answer ?? "", offer);
  };
}

/** With nothing that could hide a part of it. A `change` is shown apart, in place of the arguments. */
export function callInFull(
  call: Pick<ToolCall, "name" | "arguments">,
  change?: FileChange,
  subagentId?: string,
): string {
  const { subject, otherArguments } = describeCall(call);
  const asker = subagentId && subagentLabel(subagentId);
  return spelledOut(
    [asker, call.name, subject, !change && otherArguments].filter(Boolean).join(" "),
  );
}

export function rulesInFull(offer: ApprovalRule[]): string {
  return offer.map(({ kind, pattern }) => `${kind} ${spelledOut(pattern)}`).join(", ");
}

export function verdictOf(answer: string, offer: ApprovalRule[]): Verdict {
  if (/^y(es)?$/i.test(answer)) return { decision: "allow" };
  if (offer.length > 0 && /^a(lways)?$/i.test(answer)) return { decision: "allow", always: offer };
  return { decision: "deny", reason: answer.replace(/^no?(:\s*|$)/i, "") };
}
