import type { Files } from "../../ports.ts";
import type { TraceFile } from "../../protocol/client/traces.ts";
import { agentDirectory, type AgentRef } from "../../state/layout.ts";

/** Paths are the data root's. */
export async function listTraceFiles(
  files: Files,
  agent: AgentRef,
  only?: string,
): Promise<TraceFile[]> {
  const folder = `${agentDirectory(agent)}/traces`;
  const days = (await files.stat(folder)) ? await files.list(folder) : [];
  const found: TraceFile[] = [];
  for (const { name: day } of days.filter(({ kind }) => kind === "directory")) {
    for (const { name, size, modifiedAt } of await files.list(`${folder}/${day}`)) {
      const [, sessionId, number] = /^(.+)_(\d+)\.jsonl$/.exec(name) ?? [];
      if (!sessionId || sessionId !== (only ?? sessionId)) continue;
      const path = `${folder}/${day}/${name}`;
      found.push({ sessionId, number: Number(number), day, path, size, modifiedAt });
    }
  }
  return found.sort((a, b) => a.number - b.number);
}
