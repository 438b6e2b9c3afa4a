// What this device knows of each document: a small file each, and the contents that they name.
import { z } from "zod";
import type { Files } from "../../../ports.ts";
import { MAX_MERGE_BYTES } from "../../../protocol/client/conflicts.ts";
import { digestOf } from "../../../protocol/digest.ts";
import { inGroups } from "../../../protocol/in-groups.ts";
import { SYNC_STATE } from "../../../state/layout.ts";
import { encodeText } from "../../../state/text.ts";
import { PRIVATE_MODE } from "../../../state/toml-file.ts";
import { pathsIn, readJson, writeJson } from "../stored.ts";
import { type Body, revisionSchema, standpointSchema } from "./revision.ts";

const FOLDER = `${SYNC_STATE}/documents`;
const ENTRIES = `${FOLDER}/entries`;
const CONTENTS = `${FOLDER}/contents`;

const entrySchema = z.object({
  format: z.literal(1),
  path: z.string(),
  /** The revisions that no other replaces. */
  heads: z.array(revisionSchema),
  /** Absent until this device's copy has been looked at. */
  base: standpointSchema.optional(),
  tip: z.object({ line: z.string(), count: z.int() }).optional(),
  /** While the file has this size, mode and time, it need not be read. */
  stamp: z.string().optional(),
});
export type Entry = z.output<typeof entrySchema>;

export class Ledger {
  readonly #entries = new Map<string, Entry>();
  readonly #heads = new Set<string>();

  private constructor(private readonly files: Files) {}

  /** A damaged entry is passed over: its document then merges as on joining. */
  static async open(files: Files): Promise<Ledger> {
    const ledger = new Ledger(files);
    const paths = await pathsIn(files, ENTRIES);
    const entries = await inGroups(paths, (path) => readJson(files, path, entrySchema));
    for (const entry of entries) if (entry) ledger.#remember(entry);
    return ledger;
  }

  get all(): Entry[] {
    return [...this.#entries.values()];
  }

  get size(): number {
    return this.#entries.size;
  }

  get(path: string): Entry {
    return this.#entries.get(path) ?? { format: 1, path, heads: [] };
  }

  isHead(id: string): boolean {
    return this.#heads.has(id);
  }

  /** It is stored before it counts, so that no revision is sent and then forgotten. */
  async put(entry: Entry): Promise<void> {
    await writeJson(this.files, `${ENTRIES}/${await digestOf(encodeText(entry.path))}`, entry);
    this.#remember(entry);
  }

  async keep(content: string, bytes: Uint8Array): Promise<void> {
    if (await this.has(content)) return;
    await this.files.write(`${CONTENTS}/${content}`, bytes, { mode: PRIVATE_MODE });
  }

  async has(content: string): Promise<boolean> {
    return (await this.files.stat(`${CONTENTS}/${content}`)) !== undefined;
  }

  async body(content: string): Promise<Body> {
    const bytes = await this.files.read(`${CONTENTS}/${content}`);
    return { bytes, executable: content.endsWith("x") };
  }

  /** Drops the contents that no head has, but for small ones that a merge could start from. */
  async sweep(): Promise<void> {
    const heads = this.all.flatMap((entry) => entry.heads).filter(({ content }) => content);
    const current = new Set(heads.map(({ content }) => content));
    const earlier = new Set(heads.flatMap(({ parents }) => parents));
    const kept = (await this.files.stat(CONTENTS)) ? await this.files.list(CONTENTS) : [];
    for (const { name, size } of kept) {
      const isWanted = current.has(name) || (earlier.has(name) && size <= MAX_MERGE_BYTES);
      if (!isWanted) await this.files.remove(`${CONTENTS}/${name}`);
    }
  }

  #remember(entry: Entry): void {
    for (const { id } of this.get(entry.path).heads) this.#heads.delete(id);
    for (const { id } of entry.heads) this.#heads.add(id);
    this.#entries.set(entry.path, entry);
  }
}
