import { appendFile, readFile, writeFile } from "node:fs/promises";
import { attempt } from "../../../../worker/protocol/failure.ts";
import { housekeepingPath } from "../../../node/data-root.ts";

const MAX_ENTRIES = 1000;
const MAX_ENTRY_LENGTH = 20_000;
/** It is quicker to type than to find, and would stand between `/undo` and the message undone. */
const BARE_COMMAND = /^\/[\w:-]+$/;

export function historyPath(root: string): string {
  return housekeepingPath(root, "chat-history.v1.jsonl");
}

/** What was typed, a JSON string to a line. Several chats append to one file. */
export class History {
  #at: number;
  #draft = "";
  /** Settles once all that was added is on the disk, or could not be put there. */
  saved: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly path: string,
    readonly entries: string[],
  ) {
    this.#at = entries.length;
  }

  /** A file that cannot be read or written costs only the history. */
  static async load(path: string): Promise<History> {
    const lines = (await readFile(path, "utf8").catch(() => "")).split("\n").filter(Boolean);
    const kept = lines.slice(-MAX_ENTRIES);
    if (lines.length > 2 * MAX_ENTRIES)
      await attempt(() => writeFile(path, `${kept.join("\n")}\n`));
    const parsed = await Promise.all(kept.map((line) => attempt((): unknown => JSON.parse(line))));
    return new History(
      path,
      parsed.flatMap((one) => (one.ok && typeof one.value === "string" ? [one.value] : [])),
    );
  }

  /** As in a shell, what starts with a space is not kept. */
  add(text: string): void {
    if (text !== this.entries.at(-1) && !text.startsWith(" ") && text.length <= MAX_ENTRY_LENGTH) {
      this.entries.push(text);
      const line = `${JSON.stringify(text)}\n`;
      this.saved = this.saved.then(() =>
        attempt(() => appendFile(this.path, line, { mode: 0o600 })),
      );
    }
    this.rewind();
  }

  rewind(): void {
    this.#at = this.entries.length;
  }

  /** The entry before or after. Past the last one, the draft comes back. */
  step(by: 1 | -1, current: string): string {
    let to = this.#at + by;
    while (BARE_COMMAND.test(this.entries[to] ?? "")) to += by;
    if (to < 0 || to > this.entries.length) return current;
    if (this.#at === this.entries.length) this.#draft = current;
    this.#at = to;
    return this.entries[to] ?? this.#draft;
  }
}
