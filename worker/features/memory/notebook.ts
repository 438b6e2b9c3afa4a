import type { Files } from "../../ports.ts";
import {
  MAX_NOTE_LENGTH,
  MEMORY_INDEX,
  type MemoryScope,
  type Note,
  NOTE_FILE,
} from "../../protocol/client/memory.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { oneLine, splitFrontMatter } from "../../state/front-matter.ts";
import { listOptionalFolder } from "../../state/optional-folder.ts";
import { readOptionalText } from "../../state/optional-text.ts";
import { saveIfUnchanged, saveText } from "../../state/save-text.ts";
import { decodeText } from "../../state/text.ts";
import { filesIn, lineFor, shownPart, withLines, withoutFile } from "./index-file.ts";

const MAX_DEPTH = 3;
const MAX_GIST_LENGTH = 200;
const NAME_WORDS = 5;

/** One scope's folder: its notes, and the index that lists them. */
export class Notebook {
  constructor(
    private readonly files: Files,
    readonly folder: string,
  ) {}

  text(file: string): Promise<string> {
    return readOptionalText(this.files, `${this.folder}/${file}`);
  }

  write(file: string, text: string): Promise<void> {
    return saveText(this.files, `${this.folder}/${file}`, text);
  }

  /** Every file in it, by relative path. */
  async walk(inner = "", depth = 0): Promise<{ file: string; size: number }[]> {
    const folder = `${this.folder}${inner}`;
    if (depth > MAX_DEPTH) return [];
    const found = (await listOptionalFolder(this.files, folder)).map(
      async ({ name, kind, size }) => {
        const path = `${inner}/${name}`;
        if (kind === "file") return [{ file: path.slice(1), size }];
        return name.startsWith(".") ? [] : this.walk(path, depth + 1);
      },
    );
    return (await Promise.all(found)).flat();
  }

  async read(): Promise<Omit<MemoryScope, "key">> {
    const index = await this.text(MEMORY_INDEX);
    const indexed = filesIn(index);
    const notes: Note[] = [];
    const problems: string[] = [];
    for (const { file, size } of await this.walk()) {
      if (file === MEMORY_INDEX || /(^|\/)\./.test(file)) continue;
      const text = await attempt(async () => {
        checkNote(file, size);
        return decodeText(await this.files.read(`${this.folder}/${file}`));
      });
      if (text.ok) notes.push({ ...noteOf(file, text.value), isIndexed: indexed.has(file) });
      else problems.push(`${file}: ${text.error.message}`);
    }
    return { index, isCut: shownPart(index).isCut, notes, problems };
  }

  async add(text: string, day: string): Promise<string> {
    const words = text
      .slice(0, 60)
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["note"];
    const name = words.slice(0, NAME_WORDS).join("-");
    const file = await this.freeName(`${name === "memory" ? "note" : name}.md`);
    // With no description of its own, the index follows later edits of the text.
    const frontMatter = `name: ${file.slice(0, -3)}\nupdated_at: ${day}`;
    await this.save(file, { text: `---\n${frontMatter}\n---\n\n${text}\n`, before: "" });
    return file;
  }

  async save(file: string, edit: { text: string; before: string }): Promise<void> {
    await saveIfUnchanged(this.files, `${this.folder}/${file}`, edit);
    if (file === MEMORY_INDEX) return;
    // The prompt quotes the index, so a line that Floe wrote must follow its note.
    const [stale, line] = [indexLineOf(file, edit.before), indexLineOf(file, edit.text)];
    await this.changeIndex((index) => {
      const lines = index.split("\n").map((one) => (one === stale ? line : one));
      return filesIn(index).has(file) ? lines.join("\n") : withLines(index, [line]);
    });
  }

  async remove(file: string): Promise<void> {
    await this.changeIndex((index) => withoutFile(index, file));
    await this.files.remove(`${this.folder}/${file}`);
  }

  async changeIndex(edit: (index: string) => string): Promise<void> {
    const before = await this.text(MEMORY_INDEX);
    const after = edit(before);
    if (after !== before) await this.write(MEMORY_INDEX, after);
  }

  /** `wanted`, or that with a number. A file that holds `text` already counts as free. */
  async freeName(wanted: string, text?: string): Promise<string> {
    for (let number = 1; ; number++) {
      const file = number === 1 ? wanted : wanted.replace(/\.md$/i, `-${number}$&`);
      const isTaken = await this.files.stat(`${this.folder}/${file}`);
      if (!isTaken || (await this.text(file)) === text) return file;
    }
  }
}

export function checkNote(file: string, size: number): void {
  if (!NOTE_FILE.test(file)) throw new FloeError("bad_input", "It is not a Markdown (.md) file.");
  if (size > MAX_NOTE_LENGTH) throw new FloeError("too_large", "It is larger than 1 MB.");
}

export function indexLineOf(file: string, text: string): string {
  const { name, description } = noteOf(file, text);
  return lineFor(file, name, description);
}

/** Front matter is optional: the file's name and first line stand in for it. */
function noteOf(file: string, text: string): Omit<Note, "isIndexed"> {
  const { frontMatter, body } = splitFrontMatter(text);
  const { name, description, updated_at } = frontMatter?.fields ?? {};
  const [firstLine = ""] = body.slice(0, MAX_GIST_LENGTH).split("\n", 1);
  return {
    file,
    name: oneLine(name || file.slice(0, -3)),
    description: oneLine(description || firstLine.replace(/^(#+|[*-])\s/, "")),
    updatedAt: updated_at || undefined,
    text,
  };
}
