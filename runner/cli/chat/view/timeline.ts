import type { ToolItem, TranscriptItem } from "../../../../worker/protocol/transcript-items.ts";
import type { Words } from "../../words/index.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { linesOf } from "./items.ts";
import { MarkdownStream } from "./markdown-stream.ts";

const OPEN_STATES = ["streaming", "queued", "awaiting_approval", "running"];
const KEPT_STEPS = 20;

/** Prints a transcript's items in order, each once it is final. The others are shown live. */
export class Timeline {
  /** The latest steps that have ended, for `/output`. */
  steps: ToolItem[] = [];
  #open = new Map<string, TranscriptItem>();
  #printed = new Set<string>();
  /** Of the first open item, if that is prose. */
  #prose?: { stream: MarkdownStream; live: string[]; isBegun: boolean };
  #lastKind?: TranscriptItem["kind"];

  constructor(
    private readonly terminal: Pick<Terminal, "print" | "columns">,
    private readonly words: Words,
  ) {}

  take(items: TranscriptItem[]): void {
    for (const item of items) if (!this.#printed.has(item.id)) this.#open.set(item.id, item);
    const isOver = items.some(({ kind }) => kind === "task_end");
    for (const item of this.#open.values()) {
      const isFinal = hasEnded(item, this.#open.size > 1) || (isOver && this.#precedesEnd(item));
      if (item.kind === "text") this.#advance(item.text, isFinal);
      else if (isFinal) this.#print(item.kind, linesOf(item, this.terminal.columns, this.words));
      if (!isFinal) return;
      if (item.kind === "tool") this.steps = [...this.steps, item].slice(-KEPT_STEPS);
      this.#open.delete(item.id);
      this.#printed.add(item.id);
    }
  }

  /** Something else was printed, so the next item stands apart. */
  breakOff(): void {
    this.#lastKind = undefined;
    if (this.#prose) this.#prose.isBegun = false;
  }

  live(columns: number): string[] {
    let last = this.#lastKind;
    return [...this.#open.values()].flatMap((item, at) => {
      if (at === 0 && this.#prose)
        return [...(this.#prose.isBegun ? [] : [""]), ...this.#prose.live];
      const gap = gapBetween(last, (last = item.kind));
      return [...gap, ...linesOf(item, columns, this.words)];
    });
  }

  /** What a crash left open never ends by itself. */
  #precedesEnd(item: TranscriptItem): boolean {
    const items = [...this.#open.values()];
    return items.indexOf(item) < items.findLastIndex(({ kind }) => kind === "task_end");
  }

  #advance(text: string, isWhole: boolean): void {
    const { stream = new MarkdownStream(), isBegun = false } = this.#prose ?? {};
    const { settled, live } = stream.advance(text, isWhole, this.terminal.columns);
    this.terminal.print(isBegun || !settled[0] ? settled : ["", ...settled]);
    this.#prose = isWhole ? undefined : { stream, live, isBegun: isBegun || settled.length > 0 };
    this.#lastKind = "text";
  }

  #print(kind: TranscriptItem["kind"], lines: string[]): void {
    if (lines.length === 0) return;
    this.terminal.print([...gapBetween(this.#lastKind, kind), ...lines]);
    this.#lastKind = kind;
  }
}

function gapBetween(before: string | undefined, kind: TranscriptItem["kind"]): string[] {
  const isStep = (one?: string): boolean => one === "tool" || one === "thinking";
  return isStep(before) && isStep(kind) ? [] : [""];
}

function hasEnded(item: TranscriptItem, isFollowed: boolean): boolean {
  if (item.kind === "retry") return isFollowed;
  if (item.kind === "compaction") return item.end !== undefined;
  return !("state" in item) || !OPEN_STATES.includes(item.state);
}
