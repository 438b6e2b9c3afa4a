import { statSync } from "node:fs";
import { appendFile, readFile, truncate } from "node:fs/promises";
import { listBefore } from "../../../worker/protocol/checkpoint-steps.ts";
import { type Change, isStored, type Version } from "../../../worker/protocol/checkpoints.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { replaceFile } from "../replace-file.ts";
import type { Tree } from "./scan.ts";

const FORMAT_VERSION = 1;
const NEWLINE = 0x0a;

/** What led to a checkpoint. The first one makes the whole folder out of nothing. */
export interface Step {
  checkpoint: number;
  /** Absent unless exactly one session was at work. */
  session?: string;
  rewind?: true;
  changes: (Change & { stamp?: string })[];
}

type Line = { version: number; workspace: string } | Step | { holder: string; since: number };

/** One folder's history, as a file of JSON lines and its fold. Use it only under the store's lock. */
export class Log {
  steps: Step[] = [];
  /** The first checkpoint of each session. */
  holders = new Map<string, number>();
  present: Tree = new Map();
  /** Tells whether another process has written since. */
  #seen = "";

  constructor(
    private readonly file: string,
    private readonly workspace: string,
  ) {}

  get latest(): number {
    return this.steps.at(-1)?.checkpoint ?? 0;
  }

  async refresh(): Promise<void> {
    const state = this.#state();
    if (!state) return this.#replace([]);
    if (state === this.#seen) return;
    const bytes = await readFile(this.file);
    // A crash may have cut the last line short. What it told is found again by the next scan.
    const whole = bytes.lastIndexOf(NEWLINE) + 1;
    if (whole < bytes.length) await truncate(this.file, whole);
    this.#fold(this.#parse(bytes.toString("utf8", 0, whole)));
    this.#seen = this.#state();
  }

  async append(line: Line): Promise<void> {
    await appendFile(this.file, `${JSON.stringify(line)}\n`, { flush: true });
    this.#apply(line);
    this.#seen = this.#state();
  }

  between(from: number, to: number): Step[] {
    return this.steps.filter(({ checkpoint }) => from < checkpoint && checkpoint <= to);
  }

  list(checkpoint: number): [string, Version][] {
    const present = [...this.present].map(([path, { version }]) => [path, version] as const);
    const since = this.between(checkpoint, Infinity).flatMap(({ changes }) => changes);
    return listBefore(present, since);
  }

  /** Folds the steps that no other session holds into one, and returns the hashes still named. */
  async drop(holder: string): Promise<Set<string>> {
    const others = [...this.holders].filter(([name]) => name !== holder);
    const oldest = Math.min(...others.map(([, since]) => since));
    const changes = this.list(oldest).map(([path, after]) => ({ path, after }));
    const steps = [{ checkpoint: oldest, changes }, ...this.between(oldest, Infinity)];
    await this.#replace([...steps, ...others.map(([name, since]) => ({ holder: name, since }))]);
    const versions = this.steps.flatMap((step) => step.changes.map(({ after }) => after));
    return new Set(versions.filter(isStored).map(({ hash }) => hash));
  }

  async #replace(lines: Line[]): Promise<void> {
    const all = [{ version: FORMAT_VERSION, workspace: this.workspace }, ...lines];
    const text = all.map((line) => `${JSON.stringify(line)}\n`).join("");
    await replaceFile(this.file, text, { mode: 0o600 });
    this.#fold(lines);
    this.#seen = this.#state();
  }

  #parse(text: string): Line[] {
    try {
      const [head, ...lines] = text
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line) as Line);
      if (head && "version" in head && head.version === FORMAT_VERSION) return lines;
    } catch {
      // Reported below, in words that say what to do.
    }
    const problem = "It is damaged or from a newer Floe. Delete its folder to begin anew.";
    throw new FloeError("checkpoints_unreadable", `${this.file}: ${problem}`);
  }

  #fold(lines: Line[]): void {
    this.steps = [];
    this.holders = new Map();
    this.present = new Map();
    for (const line of lines) this.#apply(line);
  }

  #apply(line: Line): void {
    if ("holder" in line) this.holders.set(line.holder, line.since);
    if (!("changes" in line)) return;
    this.steps.push(line);
    for (const { path, after, stamp } of line.changes) {
      if (after) this.present.set(path, { version: after, stamp });
      else this.present.delete(path);
    }
  }

  #state(): string {
    const stats = statSync(this.file, { throwIfNoEntry: false });
    return stats ? [stats.ino, stats.size, stats.mtimeMs].join(" ") : "";
  }
}
