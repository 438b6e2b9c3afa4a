import type { Command } from "commander";
import type { TaskEnd } from "../../../worker/protocol/events.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import type { Prompt } from "../../node/conversation.ts";
import { dataRoot } from "../../node/data-root.ts";
import { EXIT } from "../exit.ts";
import { addDocuments } from "../knowledge.ts";
import { repeated } from "../options.ts";
import { formatCost, formatCount, formatSeconds, printJson, remark } from "../print.ts";
import { abortOnSignals } from "../signals.ts";
import { type Words, wordsFor } from "../words/index.ts";
import { askOnTerminal } from "./approval.ts";
import { Display } from "./display.ts";
import { readGoal } from "./goal.ts";
import { gatherMessage } from "./message.ts";
import { openSession, type SessionFlags, withSessionOptions } from "./open.ts";

type Flags = SessionFlags & {
  message?: string;
  json?: boolean;
  embed?: string[];
  goal?: string | true;
};

export function define(command: Command): void {
  command
    .argument("[message...]", "the task; the same as -m")
    .option("-m, --message <text>", "the task; text that is piped in is added to it")
    .option(
      "--embed <file>",
      "first add a file to the agent's knowledge; may be repeated",
      repeated,
    )
    .option("--json", "print the trace's records, one on each line");
  withSessionOptions(command, "a new session allows all").action(run);
}

async function run(operands: string[], flags: Flags): Promise<void> {
  const { run: words } = await wordsFor(dataRoot(flags.root));
  const isNew = flags.resume === undefined;
  const goal = flags.goal === undefined ? undefined : readGoal(flags.goal);
  const typed = [goal?.words ?? [], flags.message ?? [], operands].flat().join(" ");
  const text = await gatherMessage(typed, isNew && flags.message === undefined && !typed, words);
  if (isNew && text === undefined) {
    throw new FloeError("bad_input", 'Say what to do: floe run -m "…", or pipe it in.');
  }

  const prompt = goal ? goalOf(text, goal.budget) : text;
  if (flags.embed) await addDocuments(flags.embed, flags, (line) => remark(line, "dim"));
  const conversation = await openSession(flags, words);
  const signal = abortOnSignals();
  const display = new Display(words, (id, origin) => conversation.callOf(id, origin));
  const options = { ask: askOnTerminal(words, signal), signal };
  let end: TaskEnd | undefined;
  try {
    for await (const item of conversation.run(prompt, options, isNew ? 0 : undefined)) {
      if (!flags.json) display.show(item);
      else if ("payload" in item) printJson(item);
      if (item.origin) continue;
      if (item.type === "event_msg" && item.payload.type === "task_end") end = item.payload;
    }
  } finally {
    await conversation.close();
  }
  if (end) conclude(end, conversation.id, words);
}

function goalOf(objective: string | undefined, budget?: number): Prompt {
  if (objective === undefined) throw new FloeError("bad_input", "Give the goal with -m.");
  return { objective, budget };
}

function conclude(end: TaskEnd, sessionId: string, words: Words["run"]): void {
  const { outcome, cap, error, spending, duration_ms } = end;
  const tokens = words.tokens(formatCount(spending.tokens.total));
  const facts = [sessionId, tokens, formatCost(spending.cost), formatSeconds(duration_ms)];
  remark(facts.filter(Boolean).join(" · "), "dim");

  if (error) throw new FloeError(error.code, error.message);
  if (outcome === "completed") return;
  const limit = outcome === "max_turns" ? outcome : cap;
  const otherwise = outcome === "blocked" ? words.blocked : words.stopped;
  remark(limit ? words.caps[limit] : otherwise, "yellow");
  process.exitCode ??= limit ? EXIT.capped : EXIT.failed;
}
