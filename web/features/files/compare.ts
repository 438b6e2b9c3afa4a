import { structuredPatch, type StructuredPatch } from "diff";
import type { FileChange } from "../../../worker/protocol/messages.ts";

/** Comparing runs on the page, which it must not hold up for long. */
const TIMEOUT_MS = 500;

/** Undefined if the texts differ too much to compare quickly. */
export function compareTexts(path: string, before: string, after: string): FileChange | undefined {
  const patch = structuredPatch(path, path, before, after, "", "", {
    context: 3,
    timeout: TIMEOUT_MS,
  });
  if (!patch) return undefined;
  const lines = hunkLines(patch);
  const count = (mark: string): number => lines.filter((line) => line.startsWith(mark)).length;
  return { path, kind: "modified", diff: lines.join("\n"), added: count("+"), removed: count("-") };
}

export function hunkLines({ hunks }: StructuredPatch): string[] {
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
}
