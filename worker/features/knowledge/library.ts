import type { Clock, Embedder } from "../../ports.ts";
import type {
  Added,
  DocumentView,
  Findings,
  KnowledgeProgress,
  KnowledgeView,
} from "../../protocol/client/knowledge.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";
import { extract } from "./extract.ts";
import { Search } from "./search.ts";
import type { Document, Shelf } from "./shelf.ts";

/** The keyword index is held in memory, and built anew by each process. */
const MAX_PASSAGES = 50_000;
const MAX_WAITING = 100;
/** Small enough for every provider, and for progress to show. */
const BATCH_SIZE = 10;
/** A PDF is parsed on the engine's thread, which must get to answer in between. */
const PAGES_BETWEEN_PAUSES = 4;

export interface LibraryPorts {
  shelf: Shelf;
  clock: Clock;
  openEmbedder: () => Promise<Embedder | undefined>;
  report: (progress?: KnowledgeProgress) => void;
}

/** One agent's knowledge. Changes take turns; searches do not wait for them. */
export class Library {
  private readonly search: Search;
  private readonly waiting = new Set<AbortController>();
  private readonly inOrder = oneAtATime();

  constructor(private readonly ports: LibraryPorts) {
    this.search = new Search(ports.shelf, ports.openEmbedder);
  }

  find(query: string, limit: number, signal: AbortSignal): Promise<Findings> {
    return this.search.find(query, limit, signal);
  }

  async list(): Promise<KnowledgeView> {
    const { documents, damaged } = await this.ports.shelf.list();
    const opened = await attempt(this.ports.openEmbedder);
    const embedder = opened.ok ? opened.value : undefined;
    const views = documents.map((document) => this.viewOf(document, embedder));
    return { documents: await Promise.all(views), damaged };
  }

  add(name: string, bytes: Uint8Array): Promise<Added> {
    const { shelf, clock, report, openEmbedder } = this.ports;
    return this.inTurn(async (signal) => {
      report({ name, stage: "reading", done: 0, total: 1 });
      const content = await extract(name, bytes, async (done, total) => {
        if (done % PAGES_BETWEEN_PAUSES !== 0) return;
        report({ name, stage: "reading", done, total });
        await clock.sleep(1);
        signal.throwIfAborted();
      });
      const { documents } = await shelf.list();
      const earlier = documents.filter((other) => other.name === name);
      if (countPassages([content, ...documents]) - countPassages(earlier) > MAX_PASSAGES) {
        const limit = "An agent's knowledge holds 50,000 passages of up to 1,000 characters";
        throw new FloeError("too_large", `${name} does not fit. ${limit}.`);
      }
      const document = await shelf.put({
        ...content,
        name,
        size: bytes.length,
        addedAt: clock.now(),
      });
      for (const { id } of earlier) if (id !== document.id) await shelf.remove(id);

      const embedded = await attempt(async () => {
        const embedder = await openEmbedder();
        if (embedder) await this.embed(document, embedder, signal);
        return embedder;
      });
      return {
        ...(await this.viewOf(document, embedded.ok ? embedded.value : undefined)),
        replaced: earlier.length > 0,
        warning: embedded.ok ? undefined : embedded.error.message,
      };
    });
  }

  remove(name: string): Promise<void> {
    return this.inTurn(async () => {
      const { documents, damaged } = await this.ports.shelf.list();
      const ids = [
        ...documents.filter((one) => one.name === name).map(({ id }) => id),
        ...damaged.filter((one) => one.name === name).map(() => name.replace(/\.json$/, "")),
      ];
      if (ids.length === 0) throw new FloeError("bad_input", `No document is named ${name}.`);
      for (const id of ids) await this.ports.shelf.remove(id);
    });
  }

  embedAll(): Promise<void> {
    return this.inTurn(async (signal) => {
      const embedder = await this.ports.openEmbedder();
      if (!embedder) throw new FloeError("model_missing", "No embedding model is set.");
      const { documents } = await this.ports.shelf.list();
      for (const document of documents) await this.embed(document, embedder, signal);
    });
  }

  cancel(): void {
    for (const stop of this.waiting) stop.abort(new FloeError("cancelled", "It was cancelled."));
  }

  private async embed(document: Document, embedder: Embedder, signal: AbortSignal): Promise<void> {
    const { shelf, report } = this.ports;
    if (await shelf.vectorsOf(document, embedder.ref)) return;
    const { name, passages } = document;
    let rows: Float32Array | undefined;
    for (let done = 0; done < passages.length; done += BATCH_SIZE) {
      signal.throwIfAborted();
      report({ name, stage: "embedding", done, total: passages.length });
      const texts = passages.slice(done, done + BATCH_SIZE).map(({ text }) => text);
      for (const [index, vector] of (await embedder.embed(texts, signal)).entries()) {
        rows ??= new Float32Array(passages.length * vector.length);
        rows.set(vector, (done + index) * vector.length);
      }
    }
    if (rows) await shelf.putVectors(document, embedder.ref, rows);
  }

  private async viewOf(document: Document, embedder?: Embedder): Promise<DocumentView> {
    const { name, size, addedAt, pages, emptyPages, passages } = document;
    const hasVectors = Boolean(
      embedder && (await this.ports.shelf.vectorsOf(document, embedder.ref)),
    );
    return { name, size, addedAt, pages, emptyPages, passages: passages.length, hasVectors };
  }

  private inTurn<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    if (this.waiting.size >= MAX_WAITING) {
      throw new FloeError("busy", "Too many documents are waiting to be added.");
    }
    const stop = new AbortController();
    this.waiting.add(stop);
    return this.inOrder(async () => {
      try {
        stop.signal.throwIfAborted();
        return await work(stop.signal);
      } finally {
        this.waiting.delete(stop);
        this.ports.report();
      }
    });
  }
}

function countPassages(documents: Pick<Document, "passages">[]): number {
  return documents.reduce((sum, { passages }) => sum + passages.length, 0);
}
