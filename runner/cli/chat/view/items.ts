// How each item of a transcript reads in a terminal.
import { nameOf } from "../../../../worker/protocol/paths.ts";
import { userCommandOf } from "../../../../worker/protocol/slash/input.ts";
import type {
  NoticeItem,
  TaskEndItem,
  ToolItem,
  ToolState,
  TranscriptItem,
  UserItem,
} from "../../../../worker/protocol/transcript-items.ts";
import { formatCost, formatCount, formatSeconds } from "../../print.ts";
import { oneLine, printable } from "../../printable.ts";
import { describeCall } from "../../run/describe.ts";
import { hang, type Paint, paint, truncate, withoutTabs, wrap } from "../../text.ts";
import type { Words } from "../../words/index.ts";
import { explain } from "../../words/translate.ts";
import { renderMarkdown } from "./markdown.ts";

const OUTPUT_LINES = 3;
const PROMPT_LINES = 12;
const SLOW_MS = 1000;
/** A pipe has no margin, but a step is still one short line. */
const WIDEST_STEP = 200;

const MARKS: Record<ToolState, [string, Paint]> = {
  streaming: ["○", "dim"],
  queued: ["○", "dim"],
  awaiting_approval: ["?", "yellow"],
  running: ["●", "cyan"],
  completed: ["✓", "green"],
  failed: ["✗", "red"],
  denied: ["✗", "yellow"],
  interrupted: ["✗", "yellow"],
  dropped: ["○", "dim"],
};

export function note(text: string, columns: number, style?: Paint): string[] {
  // A long path or address is left to the terminal to fold, so that it can be copied.
  return paint(withoutTabs(printable(text)), style)
    .split("\n")
    .flatMap((line) =>
      line.split(" ").some(({ length }) => length > columns) ? line : wrap(line, columns),
    );
}

export function linesOf(item: TranscriptItem, columns: number, words: Words): string[] {
  switch (item.kind) {
    case "user":
      return userLines(item, columns, words);
    case "text":
      return renderMarkdown(item.text, columns);
    case "thinking": {
      const gist = item.state === "streaming" ? item.text.slice(-60) : item.text.slice(0, 400);
      return [paint(truncate(`∴ ${oneLine(gist)}`, Math.min(columns, WIDEST_STEP)), "dim")];
    }
    case "tool":
      return stepLines(item, Math.min(columns, WIDEST_STEP), words);
    case "retry": {
      const seconds = Math.max(0, Math.ceil(((item.retryAt ?? 0) - Date.now()) / 1000));
      const { message } = item.error;
      return note(item.retryAt ? words.run.retrying(message, seconds) : message, columns, "yellow");
    }
    case "notice":
      return note(noticeOf(item, words), columns, "yellow");
    case "compaction": {
      const done = item.mode === "discard" ? words.chat.cleared : words.chat.compacted;
      const ended = item.end?.status === "completed" ? done : item.end?.error_message;
      return note(item.end ? (ended ?? words.chat.stopped) : words.run.compacting, columns, "dim");
    }
    case "task_end":
      return endLines(item, columns, words);
    case "undo":
      return note(words.chat.undone, columns, "dim");
  }
}

function userLines(item: UserItem, columns: number, { chat, run }: Words): string[] {
  const said = wrap(withoutTabs(printable(item.text)), columns - 2);
  const left = said.length - PROMPT_LINES;
  const shown = left > 1 ? [...said.slice(0, PROMPT_LINES), run.moreLines(left)] : said;
  const prompt = hang(
    paint("› ", "cyan"),
    shown.map((line) => paint(line, "bold")),
  );
  const markers = item.markers.flatMap((marker) => {
    const { tag, fields } = marker;
    if (tag === "user_command") {
      const { line, output } = userCommandOf(marker);
      const typed = hang(paint("! ", "magenta"), note(line, columns - 2, "bold"));
      return [...typed, ...hang("  ", printable(output).trimEnd().split("\n"))];
    }
    const label = chat.markers[tag];
    const detail = fields.path ?? fields.skills ?? fields.name ?? fields.round ?? "";
    return label ? note(`  + ${label} ${detail}`, columns, "dim") : [];
  });
  const files = item.attachments.flatMap(({ path }) => note(`  + ${nameOf(path)}`, columns, "dim"));
  return [...(item.text ? prompt : []), ...markers, ...files];
}

export function stepTitle(item: ToolItem): string {
  if (item.state === "streaming") return paint(oneLine(item.name), "bold");
  const { subject, otherArguments } = describeCall(item);
  return `${paint(oneLine(item.name), "bold")} ${oneLine((subject || otherArguments).slice(0, 1000))}`;
}

/** One line. Only a step that runs or has failed shows the end of its output too. */
function stepLines(item: ToolItem, columns: number, { chat }: Words): string[] {
  const { state, change, exitCode, durationMs = 0 } = item;
  const diff = change?.diff.split("\n") ?? [];
  const count = (sign: string): number => diff.filter((line) => line.startsWith(sign)).length;
  const facts = [
    state === "completed" && change && `+${count("+")} −${count("-")}`,
    exitCode && chat.exitCode(exitCode),
    durationMs >= SLOW_MS && formatSeconds(durationMs),
    state === "denied" && chat.denied,
    state === "interrupted" && chat.cutShort,
  ].filter(Boolean);
  const tail = facts.length > 0 ? `  ${facts.join(" · ")}` : "";
  const [mark, style] = MARKS[exitCode ? "failed" : state];
  const head = truncate(
    `${paint(mark, style)} ${stepTitle(item)}`,
    Math.max(8, columns - tail.length - 4),
  );
  const showsOutput = state === "running" || state === "failed" || Boolean(exitCode);
  const output = (showsOutput ? item.output.slice(-4000) : (item.denialReason ?? ""))
    .split("\n")
    .map((line) => withoutTabs(printable(line.trimEnd().split("\r").at(-1) ?? "")))
    .filter(Boolean)
    .slice(-OUTPUT_LINES);
  return [
    head + paint(tail, "dim"),
    ...output.map((line) => paint(truncate(`  ${line}`, columns), "dim")),
  ];
}

function noticeOf({ notice, detail = "" }: NoticeItem, { run, chat }: Words): string {
  switch (notice) {
    case "output_limit":
      return run.cutOff;
    case "empty_reply":
      return chat.emptyReply;
    case "reply_interrupted":
      return run.cutAnswer;
    case "resumed":
      return run.resumed;
    case "repetition":
      return run.repeating;
    case "config_ignored":
      return run.configIgnored(detail);
    case "image_rejected":
      return detail;
    default:
      return run.extension[notice](detail);
  }
}

function endLines(end: TaskEndItem, columns: number, words: Words): string[] {
  const { run, chat } = words;
  const { outcome, error, spending, duration_ms } = end;
  if (error) return note(`${explain(error, words)}\n${chat.afterFailure}`, columns, "red");
  if (outcome === "completed") {
    if (spending.tokens.total === 0) return [];
    const tokens = run.tokens(formatCount(spending.tokens.total));
    const facts = [formatSeconds(duration_ms), tokens, formatCost(spending.cost)];
    return note(facts.filter(Boolean).join(" · "), columns, "dim");
  }
  const limit = outcome === "max_turns" ? outcome : end.cap;
  const capped = limit && run.caps[limit].replace("floe run --resume", "/continue");
  const said = { blocked: run.blocked, interrupted: run.interrupted }[outcome as string];
  return note(capped ?? said ?? chat.stopped, columns, "yellow");
}
