import type { Journal } from "../loop/journal.ts";
import type { Handlers } from "../protocol/client/operation.ts";
import type { SearchHit, sessionQueries } from "../protocol/client/sessions.ts";
import { escapeRegExp } from "../protocol/escape-regexp.ts";
import { parseMarkers } from "../protocol/markers.ts";
import { isConversation, isUndone } from "../protocol/summary.ts";
import type { TracePage } from "../protocol/trace.ts";
import { opensPage } from "../protocol/transcript.ts";
import { chosenAgent } from "../state/agent.ts";
import type { Services } from "./services.ts";
import { defaultSettings } from "./settings.ts";
import type { Sessions } from "./sessions.ts";

const PAGE_RECORDS = 300;
const SEARCH_BATCH_RECORDS = 2000;
const MAX_SEARCH_HITS = 50;
const EXCERPT_BEFORE = 24;
const EXCERPT_LENGTH = 120;

export function createSessionQueries(
  sessions: Sessions,
  services: Services,
): Handlers<typeof sessionQueries> {
  return {
    "session.list": () => sessions.summaries,

    "session.get": ({ sessionId }) => sessions.get(sessionId).published,

    "session.defaults": async ({ runtime, ...named }) =>
      defaultSettings(services, { runtime, agent: await chosenAgent(services, named) }),

    "session.page"({ sessionId, before = Infinity }) {
      const { journal, published } = sessions.get(sessionId);
      return readPage(journal, Math.min(before, published.length));
    },

    "session.records"({ sessionId, from, to = Infinity }) {
      const { journal, published } = sessions.get(sessionId);
      const end = Math.min(to, published.length);
      return from < end ? journal.read(from, end) : [];
    },

    async "session.search"({ text }) {
      const pattern = new RegExp(escapeRegExp(text), "i");
      const hits: SearchHit[] = [];
      for (const { id: sessionId, settings } of sessions.summaries.filter(isConversation)) {
        if (hits.length === MAX_SEARCH_HITS) break;
        if (pattern.test(settings.title)) {
          hits.push({ sessionId });
          continue;
        }
        const journal = sessions.find(sessionId)?.journal;
        const excerpt = journal && (await findExcerpt(journal, pattern));
        if (excerpt) hits.push({ sessionId, excerpt });
      }
      return hits;
    },

    async "session.export"({ sessionId }) {
      const { journal } = sessions.get(sessionId);
      // With the database gone, what is only in memory is all the more worth saving.
      const records = await journal
        .read(0, Infinity)
        .catch(() => journal.read(journal.storedLength, Infinity));
      return records.map((record) => `${JSON.stringify(record)}\n`).join("");
    },
  };
}

/** A page lies between two undone spans, so that their records are never sent. */
async function readPage(journal: Journal, before: number): Promise<TracePage> {
  const { undone = [] } = journal.summary;
  const end = undone.find(({ from, to }) => from < before && before <= to)?.from ?? before;
  const floor = undone.findLast(({ to }) => to < end)?.to ?? 0;
  for (let size = PAGE_RECORDS; ; size *= 2) {
    const start = Math.max(floor, end - size);
    const records = await journal.read(start, end);
    const skipped = start === floor ? 0 : records.findIndex(opensPage);
    if (skipped >= 0) return { start: start + skipped, records: records.slice(skipped) };
  }
}

async function findExcerpt(journal: Journal, pattern: RegExp): Promise<string | undefined> {
  for (let from = 0; from < journal.summary.length; from += SEARCH_BATCH_RECORDS) {
    const records = await journal.read(from, from + SEARCH_BATCH_RECORDS);
    for (const [offset, { type, payload }] of records.entries()) {
      if (isUndone(journal.summary, from + offset)) continue;
      if (type !== "model_msg" || payload.type !== "text") continue;
      if (payload.role === "user" && payload.sender === "harness") continue;
      const { text } = payload.role === "user" ? parseMarkers(payload.text) : payload;
      const at = text.search(pattern);
      if (at < 0) continue;
      const start = Math.max(0, at - EXCERPT_BEFORE);
      const excerpt = text.slice(start, start + EXCERPT_LENGTH).replace(/\p{Surrogate}/gu, "");
      return (start > 0 ? "…" : "") + excerpt.replace(/\s+/g, " ").trim();
    }
  }
  return undefined;
}
