// Tells whether files are the same as before.
import type { ArchiveEntry } from "../../protocol/archive/entries.ts";
import { byPath } from "../../protocol/checkpoints.ts";
import { digestOf } from "../../protocol/digest.ts";
import { encodeText } from "../../state/text.ts";

/** Of their paths and contents, in whichever order they come. */
export async function digestOfFiles(entries: ArchiveEntry[]): Promise<string> {
  const lines: string[] = [];
  for (const { path, kind, bytes } of entries.toSorted(byPath)) {
    if (kind === "file") lines.push(`${await digestOf(bytes)} ${path}`);
  }
  return digestOf(encodeText(lines.join("\n")));
}
