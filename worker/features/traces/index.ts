import type { Feature, FeatureHost } from "../../feature.ts";
import { FloeError } from "../../protocol/failure.ts";
import { isUndone } from "../../protocol/summary.ts";
import type { UsageRow } from "../../protocol/tally.ts";
import type { RecordRow, Slice, TraceHit } from "../../protocol/trace-views.ts";
import { readSent, type Sent } from "./context.ts";
import { listTraceFiles } from "./files.ts";
import { FoldCache, type Source } from "./fold-cache.ts";
import { Ledger } from "./ledger.ts";
import type { Request } from "./outline.ts";
import { RecordIndex } from "./record-index.ts";
import { excerptOf, hasFailed, kindOf, termsOf, typeOf } from "./record-text.ts";
import { TraceViews } from "./views.ts";

const ROWS_IN_A_HIT = 3;
/** A title is paid for after its conversation last moved, but not by this much. */
const LATE_SPENDING_MS = 24 * 3_600_000;

/** Answers the trace browser and the usage page. It stores nothing: all is folded from the traces. */
export function traces({
  sessions,
  files,
  rootPath,
}: Pick<FeatureHost, "sessions" | "files" | "rootPath">): Feature {
  const views = new TraceViews((id) => sessions.find(id)?.journal);
  const ledgers = new FoldCache(() => new Ledger());
  const indexes = new FoldCache(() => new RecordIndex());
  /** The context that is being paged through. */
  let opened: { request: Request; sent: Promise<Sent> } | undefined;

  const sourceOf = (sessionId: string): Source => sessions.get(sessionId).journal;

  function withSubagents(sessionIds: string[]): Source[] {
    const families = new Map(sessionIds.map((id): [string, Source[]] => [id, []]));
    for (const { journal } of sessions.all) {
      const { id, parentId = "" } = journal.summary;
      if (families.has(id)) families.get(id)?.unshift(journal);
      else families.get(parentId)?.push(journal);
    }
    return [...families.values()].flat();
  }

  async function openRequest(
    source: Source,
    sequence: number,
  ): Promise<Sent & Request & { all: Request[] }> {
    const { requests } = await views.outlines.of(source);
    const request = requests.find(({ step }) => step.sequence === sequence);
    if (!request) throw new FloeError("no_request", `No request begins at record ${sequence}.`);
    if (opened?.request !== request) {
      opened = { request, sent: readSent(source, request.sending) };
      opened.sent.catch(() => (opened = undefined));
    }
    return { ...request, ...(await opened.sent), all: requests };
  }

  return {
    onDelete({ journal }) {
      for (const cache of [views.outlines, ledgers, indexes]) cache.forget(journal);
      opened = undefined;
    },

    queries: {
      "trace.overview": ({ sessionId }) => views.overview(sourceOf(sessionId)),

      async "trace.turns"({ sessionId, ...range }) {
        const source = sourceOf(sessionId);
        const { total, items } = sliceOf((await views.outlines.of(source)).turns, range);
        const shown = items.map((turn, offset) =>
          views.turn(source, turn, range.from + offset + 1),
        );
        return { total, items: await Promise.all(shown) };
      },

      async "trace.steps"({ sessionId, turn: number, ...range }) {
        const source = sourceOf(sessionId);
        const turn = (await views.outlines.of(source)).turns[number - 1];
        return sliceOf(turn ? await views.steps(source, turn) : [], range);
      },

      async "trace.breaks"({ sessionId, ...range }) {
        const { requests } = await views.outlines.of(sourceOf(sessionId));
        const broken = requests.map(({ step }) => step).filter(({ cacheBreak }) => cacheBreak);
        return sliceOf(broken, range);
      },

      async "trace.records"({ sessionId, from, count, ...filter }) {
        const source = sourceOf(sessionId);
        const found = await (await indexes.of(source)).list(source, filter);
        const { total, items } = sliceOf(found, { from, count });
        return { total, items: await readRows(source, items, filter.text) };
      },

      async "trace.record"({ sessionId, sequence }) {
        const [record] = await sourceOf(sessionId).read(sequence, sequence + 1);
        if (!record) throw new FloeError("no_record", `This trace has no record ${sequence}.`);
        return record;
      },

      async "trace.request"({ sessionId, sequence }) {
        const found = await openRequest(sourceOf(sessionId), sequence);
        const { step, sending, isForked, divergence, all } = found;
        const ownCaveat = isForked ? "forked" : undefined;
        return {
          request: step,
          previous: all[step.number - 2]?.step.sequence,
          next: all[step.number]?.step.sequence,
          divergence,
          caveat: sending.begin.model ? ownCaveat : "foreign",
        };
      },

      "trace.context": async ({ sessionId, sequence, ...range }) =>
        sliceOf((await openRequest(sourceOf(sessionId), sequence)).blocks, range),

      async "trace.search"({ text, sessionIds, limit }) {
        const hits: TraceHit[] = [];
        for (const source of termsOf(text).length > 0 ? withSubagents(sessionIds) : []) {
          const sessionId = source.summary.id;
          const found = await (await indexes.of(source)).find(source, { text }, ROWS_IN_A_HIT + 1);
          if (found.length === 0) continue;
          const rows = await readRows(source, found.slice(0, ROWS_IN_A_HIT), text);
          if (hits.push({ sessionId, rows, hasMore: found.length > rows.length }) === limit) break;
        }
        return hits;
      },

      async "trace.files"({ agent, sessionId }) {
        if (rootPath === undefined) return [];
        const found = await listTraceFiles(files, agent, sessionId);
        return found.map((file) => ({ ...file, path: rootPath + file.path }));
      },

      async "usage.rows"({ projectId, since }) {
        const rows: UsageRow[] = [];
        for (const { journal } of sessions.all) {
          const { id, parentId, agentId, activeAt, projectId: itsProject } = journal.summary;
          if (itsProject !== projectId || activeAt + LATE_SPENDING_MS < since) continue;
          for (const entry of (await ledgers.of(journal)).entries) {
            if (entry.at >= since) rows.push({ ...entry, sessionId: parentId ?? id, agentId });
          }
        }
        return rows;
      },
    },
  };
}

function sliceOf<Item>(all: Item[], { from, count }: { from: number; count: number }): Slice<Item> {
  return { total: all.length, items: all.slice(from, from + count) };
}

async function readRows(source: Source, sequences: number[], text: string): Promise<RecordRow[]> {
  const terms = termsOf(text);
  const runs: { from: number; to: number }[] = [];
  for (const sequence of sequences) {
    const last = runs.at(-1);
    if (last?.to === sequence) last.to++;
    else runs.push({ from: sequence, to: sequence + 1 });
  }
  const reading = runs.map(async ({ from, to }) =>
    (await source.read(from, to)).map((record, offset) => ({
      sequence: from + offset,
      timestamp: record.timestamp,
      kind: kindOf(record),
      type: typeOf(record),
      excerpt: excerptOf(record, terms),
      failed: hasFailed(record),
      isCopy: record.copy === "kept",
      isUndone: isUndone(source.summary, from + offset),
    })),
  );
  return (await Promise.all(reading)).flat();
}
