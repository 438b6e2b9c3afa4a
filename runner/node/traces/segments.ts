// Finds and reads the files `<project>/agents/<agent>/traces/<day>/<session id>_<NNN>.jsonl`.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { agentDirectory, type AgentRef, decodeLines, IMPORT_PLAN } from "../../../worker/index.ts";
import type { TraceRecord } from "../../../worker/protocol/trace.ts";
import { ignoreMissing, onDisk } from "../disk-error.ts";

export interface Segment {
  path: string;
  number: number;
}

/** One session's files, in order. */
export interface TraceFiles extends AgentRef {
  id: string;
  segments: Segment[];
}

export function tracesFolder(root: string, agent: AgentRef): string {
  return join(root, agentDirectory(agent), "traces");
}

export function segmentAt(folder: string, sessionId: string, number: number): Segment {
  return { path: join(folder, `${sessionId}_${String(number).padStart(3, "0")}.jsonl`), number };
}

/** Without those of an import that is under way or was cut short. */
export async function findTraces(root: string): Promise<TraceFiles[]> {
  const traces = await allTraces(root);
  const unfinished = await beingImported(root);
  return traces.filter(({ id }) => !unfinished.has(id));
}

export async function findUnfinished(root: string): Promise<TraceFiles[]> {
  const unfinished = await beingImported(root);
  return unfinished.size > 0 ? (await allTraces(root)).filter(({ id }) => unfinished.has(id)) : [];
}

async function beingImported(root: string): Promise<Set<string>> {
  const path = join(root, IMPORT_PLAN);
  const plan = await onDisk(path, () => readFile(path, "utf8").catch(ignoreMissing));
  return new Set(plan ? (JSON.parse(plan) as { sessions: string[] }).sessions : []);
}

async function allTraces(root: string): Promise<TraceFiles[]> {
  const traces: TraceFiles[] = [];
  for (const projectId of await namesIn(root)) {
    for (const agentId of await namesIn(join(root, projectId, "agents"))) {
      traces.push(...(await tracesOf(root, { projectId, agentId })));
    }
  }
  return traces;
}

/** A session that went on past midnight may have segments under several days. */
async function tracesOf(root: string, agent: AgentRef): Promise<TraceFiles[]> {
  const folder = tracesFolder(root, agent);
  const byId = new Map<string, Segment[]>();
  for (const day of await namesIn(folder)) {
    for (const name of await namesIn(join(folder, day))) {
      const [, id, number] = /^(.+)_(\d+)\.jsonl$/.exec(name) ?? [];
      if (!id) continue;
      const segment = { path: join(folder, day, name), number: Number(number) };
      byId.set(id, [...(byId.get(id) ?? []), segment]);
    }
  }
  return [...byId].map(([id, segments]) => ({
    ...agent,
    id,
    segments: segments.sort((a, b) => a.number - b.number),
  }));
}

async function namesIn(folder: string): Promise<string[]> {
  const names = await onDisk(folder, () => readdir(folder).catch(ignoreMissing));
  return (names ?? []).filter((name) => !name.startsWith(".") && name !== "lost+found");
}

/** Every whole record of a file, and the numbers of the lines that hold something else. */
export async function readSegment(
  path: string,
): Promise<{ records: TraceRecord[]; tornLines: number[] }> {
  const lines = [...decodeLines(await onDisk(path, () => readFile(path)))];
  const records: TraceRecord[] = [];
  const tornLines: number[] = [];
  for (const [index, line] of lines.entries()) {
    const record = parseRecord(line);
    if (record) records.push(record);
    else if (line.trim() !== "") tornLines.push(index + 1);
  }
  return { records, tornLines };
}

function parseRecord(line: string): TraceRecord | undefined {
  try {
    const { timestamp, type, payload, ...rest } = JSON.parse(line) as Record<string, unknown>;
    const isWhole =
      typeof timestamp === "string" && typeof type === "string" && payload instanceof Object;
    return isWhole ? ({ timestamp, type, payload, ...rest } as TraceRecord) : undefined;
  } catch {
    return undefined;
  }
}
