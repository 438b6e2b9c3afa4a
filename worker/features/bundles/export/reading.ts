// A conversation as a document tells it. The HTML and Markdown exports both draw these blocks.
import { isRecord } from "../../../protocol/config-path.ts";
import { nameOf } from "../../../protocol/paths.ts";
import { foldSummary, openSummary, type SessionSummary } from "../../../protocol/summary.ts";
import type { ToolItem, TranscriptItem } from "../../../protocol/transcript-items.ts";
import { Transcript } from "../../../protocol/transcript.ts";
import { addSpending, NO_SPENDING, type Spending } from "../../../protocol/usage.ts";
import type { Bundle, BundledSession } from "../format/bundle.ts";
import { isPicture } from "../redact/records.ts";

export interface Listing {
  language: "json" | "diff" | "sh" | "text";
  text: string;
}

export type Block =
  | { kind: "prompt"; text: string; attachments: string[]; pictures: string[] }
  | { kind: "reply"; markdown: string }
  /** Closed until the reader opens it. */
  | {
      kind: "fold";
      label: string;
      subject: string;
      failed: boolean;
      listings: Listing[];
      pictures: string[];
    }
  | { kind: "note"; text: string };

export interface Chapter {
  title: string;
  isSubagent: boolean;
  /** The model, the date and what was spent. */
  facts: string[];
  blocks: Block[];
}

const SUBJECT_LENGTH = 140;
const SUBJECT_FIELDS = ["cmd", "file_path", "url", "query", "source", "description"];
const ESCAPE_SEQUENCE = new RegExp(String.raw`\x1b\[[0-9;?]*[A-Za-z]`, "g");

export function summaryOf({ records }: BundledSession): SessionSummary | undefined {
  const [first] = records;
  if (first?.type !== "session_meta") return undefined;
  return records.reduce(foldSummary, openSummary(first.payload, Date.parse(first.timestamp)));
}

export function titleOf(session: BundledSession): string {
  return summaryOf(session)?.settings.title || session.id;
}

/** With its subagents and summaries, each counted once. An import keeps what its author spent. */
export function spendingOf(session: BundledSession, { sessions }: Bundle): Spending {
  const children = sessions.filter(({ parentId }) => parentId === session.id);
  let spending = NO_SPENDING;
  for (const { type, payload, copy } of [session, ...children].flatMap(({ records }) => records)) {
    if (type !== "event_msg" || copy === "kept" || copy === "forked") continue;
    const isAside = payload.type === "side_usage" && payload.purpose !== "subagent";
    if (payload.type !== "token_usage" && !isAside) continue;
    spending = addSpending(spending, payload.request, payload.cost);
  }
  return spending;
}

export function chaptersOf(bundle: Bundle): Chapter[] {
  return bundle.sessions.map((session) => {
    const { records, parentId } = session;
    const { tokens, cost } = spendingOf(session, bundle);
    const model = summaryOf(session)?.settings.model;
    return {
      title: titleOf(session),
      isSubagent: parentId !== undefined,
      facts: [
        model && `${model.provider}/${model.model_id}`,
        records[0]?.timestamp.slice(0, 10),
        `${tokens.total.toLocaleString("en-US")} tokens`,
        cost === null ? undefined : `$${cost.toFixed(cost < 1 ? 4 : 2)}`,
      ].filter((fact) => fact !== undefined),
      blocks: new Transcript().applyRecords({ start: 0, records }).flatMap(blocksOf),
    };
  });
}

function blocksOf(item: TranscriptItem): Block[] {
  switch (item.kind) {
    case "user": {
      const notices = item.markers.filter(({ tag }) => tag !== "user_steering");
      const blocks = notices.map(({ tag, body }) => aside(tag.replaceAll("_", " "), body));
      const attachments = item.attachments.map(({ path }) => nameOf(path));
      const pictures = picturesOf(item);
      if (!item.text && attachments.length + pictures.length === 0) return blocks;
      return [...blocks, { kind: "prompt", text: item.text, attachments, pictures }];
    }
    case "text":
      return [{ kind: "reply", markdown: item.text }];
    case "thinking":
      return [aside("thinking", item.text)];
    case "tool":
      return [callOf(item)];
    case "retry":
      return [{ kind: "note", text: `Failed tries: ${item.attempt}. ${item.error.message}` }];
    case "compaction":
      return item.end?.status === "completed"
        ? [{ kind: "note", text: "The context was compacted." }]
        : [];
    case "task_end": {
      const text = `The task ended: ${item.outcome.replace("_", " ")}. ${item.error?.message ?? ""}`;
      return item.outcome === "completed" ? [] : [{ kind: "note", text: text.trim() }];
    }
    case "notice":
      return item.detail ? [{ kind: "note", text: item.detail }] : [];
    case "undo":
      return [];
  }
}

function aside(label: string, text: string): Block {
  const listings: Listing[] = [{ language: "text", text }];
  return { kind: "fold", label, subject: "", failed: false, listings, pictures: [] };
}

function callOf(tool: ToolItem): Block {
  const fields = argumentsOf(tool.arguments);
  const subject = SUBJECT_FIELDS.map((name) => fields?.[name]).find(
    (one) => typeof one === "string",
  );
  const asked: Listing =
    typeof fields?.cmd === "string"
      ? { language: "sh", text: fields.cmd }
      : { language: "json", text: fields ? JSON.stringify(fields, null, 2) : tool.arguments };
  const listings: Listing[] =
    tool.change && tool.state === "completed"
      ? [{ language: "diff", text: tool.change.diff }]
      : [asked, { language: "text", text: tool.output.replace(ESCAPE_SEQUENCE, "") }];
  const status = tool.exitCode ? `exit ${tool.exitCode}` : tool.state.replace("_", " ");
  return {
    kind: "fold",
    label: status === "completed" ? tool.name : `${tool.name} (${status})`,
    subject: (subject ?? "").slice(0, SUBJECT_LENGTH).replace(/\s+/g, " ").toWellFormed(),
    failed: status !== "completed",
    listings: listings.filter(({ text }) => text !== ""),
    pictures: picturesOf(tool),
  };
}

export function argumentsOf(json: string): Record<string, unknown> | undefined {
  try {
    const parsed: unknown = JSON.parse(json);
    return isRecord(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** One at a web address would tell its host who is reading. */
function picturesOf({ images = [] }: Pick<ToolItem, "images">): string[] {
  return images.map(({ url }) => url).filter(isPicture);
}
