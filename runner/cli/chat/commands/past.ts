// The commands that show again what has been said and done.
import { unwrap } from "../../../../worker/protocol/failure.ts";
import { countIn, sessionOf } from "../../../../worker/protocol/slash/command.ts";
import { readHistory } from "../../../../worker/protocol/slash/history.ts";
import type { TranscriptItem } from "../../../../worker/protocol/transcript-items.ts";
import { Transcript } from "../../../../worker/protocol/transcript.ts";
import { formatCount, formatTime } from "../../print.ts";
import { oneLine, printable } from "../../printable.ts";
import { paint, truncate } from "../../text.ts";
import { paintDiff } from "../approvals.ts";
import { stepTitle } from "../view/items.ts";
import { renderMarkdown } from "../view/markdown.ts";
import { Timeline } from "../view/timeline.ts";
import { type ChatCommand, showRows } from "./command.ts";

const history: ChatCommand = {
  name: "history",
  takes: "[N]",
  async run(argument, chat) {
    const { columns } = chat.terminal;
    const exchanges = await readHistory(chat.client, sessionOf(chat), countIn(argument));
    for (const { prompt, answer = "" } of exchanges) {
      const said = truncate(`› ${oneLine(prompt)}`, columns);
      chat.print([paint(said, "bold"), ...renderMarkdown(answer, columns)]);
    }
    return exchanges.length === 0 ? chat.words.chat.none : undefined;
  },
};

const historyInfo: ChatCommand = {
  name: "history-info",
  takes: "[N]",
  async run(argument, chat) {
    const exchanges = await readHistory(chat.client, sessionOf(chat), countIn(argument));
    return showRows(
      chat,
      exchanges.map(({ at, prompt, answer = "" }) => {
        const sizes = chat.words.chat.sizes(formatCount(prompt.length), formatCount(answer.length));
        return [formatTime(at), `${truncate(oneLine(prompt), 24)} · ${sizes}`];
      }),
    );
  },
};

/** A conversation that is resumed shows only its last page. */
const replay: ChatCommand = {
  name: "replay",
  async run(_argument, chat) {
    const sessionId = sessionOf(chat);
    const pages: TranscriptItem[][] = [];
    for (let before: number | undefined; before !== 0;) {
      const page = unwrap(await chat.client.query("session.page", { sessionId, before }));
      pages.unshift(new Transcript().applyRecords(page));
      before = page.start;
    }
    const timeline = new Timeline(chat.terminal, chat.words);
    for (const items of pages) timeline.take(items);
    chat.timeline.breakOff();
    return undefined;
  },
};

const output: ChatCommand = {
  name: "output",
  takes: "[N]",
  run(argument, chat) {
    const steps = chat.timeline.steps.slice(-(countIn(argument) ?? 1));
    for (const step of steps) {
      const text = printable(step.output).trimEnd().split("\n");
      chat.print([stepTitle(step), ...(step.change ? paintDiff(step.change.diff) : text)]);
    }
    return steps.length === 0 ? chat.words.chat.none : undefined;
  },
};

export const PAST_COMMANDS = [history, historyInfo, replay, output];
