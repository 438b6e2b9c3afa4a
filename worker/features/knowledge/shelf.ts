import { z } from "zod";
import type { Files } from "../../ports.ts";
import type { KnowledgeView } from "../../protocol/client/knowledge.ts";
import { digestOf } from "../../protocol/digest.ts";
import { attempt } from "../../protocol/failure.ts";
import type { ModelRef } from "../../protocol/model.ts";
import { listOptionalFolder } from "../../state/optional-folder.ts";
import { decodeText, encodeText } from "../../state/text.ts";

const storedDocument = z.object({
  version: z.literal(1),
  name: z.string(),
  size: z.number(),
  addedAt: z.number(),
  pages: z.int().optional(),
  emptyPages: z.int().optional(),
  passages: z.array(
    z.object({ text: z.string(), page: z.int().optional(), line: z.int().optional() }),
  ),
});

type StoredDocument = z.infer<typeof storedDocument>;
export type Document = StoredDocument & { id: string };

/**
 * An agent's documents, as `<id>.json` and `<id>.<model>.f32`. An id is a hash of the content, so
 * what was read once stays true, even while another process adds and removes.
 */
export class Shelf {
  private documents = new Map<string, Document>();
  private vectors = new Map<string, Float32Array>();

  constructor(
    private readonly files: Files,
    private readonly folder: string,
  ) {}

  async list(): Promise<{ documents: Document[]; damaged: KnowledgeView["damaged"] }> {
    const names = await this.fileNames();
    const documents: Document[] = [];
    const damaged: KnowledgeView["damaged"] = [];
    for (const name of names.filter((one) => one.endsWith(".json"))) {
      const read = await attempt(() => this.read(name.slice(0, -".json".length)));
      if (read.ok) documents.push(read.value);
      else damaged.push({ name, problem: "It is damaged, or from a newer version of Floe." });
    }
    this.documents = new Map(documents.map((document) => [document.id, document]));
    this.vectors = new Map([...this.vectors].filter(([name]) => names.includes(name)));
    return { documents: documents.sort((a, b) => a.name.localeCompare(b.name)), damaged };
  }

  async put(content: Omit<StoredDocument, "version">): Promise<Document> {
    const id = await shortHash([content.name, content.passages]);
    const stored = { version: 1, ...content } as const;
    await this.files.write(`${this.folder}/${id}.json`, encodeText(JSON.stringify(stored)));
    this.documents.delete(id);
    return { ...stored, id };
  }

  async remove(id: string): Promise<void> {
    for (const name of await this.fileNames()) {
      if (name.startsWith(`${id}.`)) await this.files.remove(`${this.folder}/${name}`);
    }
  }

  /** One row for each passage. */
  async vectorsOf(document: Document, model: ModelRef): Promise<Float32Array | undefined> {
    const name = await vectorsName(document, model);
    const path = `${this.folder}/${name}`;
    if (!this.vectors.has(name)) {
      const size = (await this.files.stat(path))?.size;
      const rowBytes = Float32Array.BYTES_PER_ELEMENT * document.passages.length;
      if (!size || size % rowBytes !== 0) return undefined;
      this.vectors.set(name, new Float32Array(new Uint8Array(await this.files.read(path)).buffer));
    }
    return this.vectors.get(name);
  }

  async putVectors(document: Document, model: ModelRef, rows: Float32Array): Promise<void> {
    const name = await vectorsName(document, model);
    await this.files.write(`${this.folder}/${name}`, new Uint8Array(rows.buffer));
    this.vectors.set(name, rows);
  }

  private async read(id: string): Promise<Document> {
    const known = this.documents.get(id);
    if (known) return known;
    const json: unknown = JSON.parse(
      decodeText(await this.files.read(`${this.folder}/${id}.json`)),
    );
    return { ...storedDocument.parse(json), id };
  }

  private async fileNames(): Promise<string[]> {
    const names = (await listOptionalFolder(this.files, this.folder)).map(({ name }) => name);
    return names.filter((name) => !name.startsWith("."));
  }
}

async function vectorsName({ id }: Document, { provider, model_id }: ModelRef): Promise<string> {
  return `${id}.${await shortHash([provider, model_id])}.f32`;
}

async function shortHash(value: unknown): Promise<string> {
  return (await digestOf(encodeText(JSON.stringify(value)))).slice(0, 16);
}
