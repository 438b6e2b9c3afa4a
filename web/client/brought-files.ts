import type { ArchiveLimits } from "../../worker/protocol/archive/entries.ts";
import type { BroughtFile } from "../../worker/protocol/client/skills.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import { t } from "../strings/index.ts";
import { formatNumber } from "../ui/format.ts";

const GENERATED = /\/(\.git|node_modules)\//;

/** Resolves to nothing if the person cancels. */
export function pickFiles({ folder = false, multiple = true, accept = "" } = {}): Promise<File[]> {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", hidden: true, multiple, accept, webkitdirectory: folder });
  // Safari may collect a field that is not in the page while its picker is open.
  document.body.append(input);
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => {
      resolve([...(input.files ?? [])]);
      input.remove();
    };
    input.click();
  });
}

export async function bytesOf(file: File): Promise<Uint8Array<ArrayBuffer>> {
  const buffer = await file.arrayBuffer().catch(() => {
    throw new FloeError("unreadable", t.skills.unreadable(file.name));
  });
  return new Uint8Array(buffer);
}

/** Refuses too much before it reads any of it. */
export async function readFiles(chosen: File[], limits: ArchiveLimits): Promise<BroughtFile[]> {
  const files = chosen.filter((file) => !GENERATED.test(file.webkitRelativePath));
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (files.length > limits.entries || size > limits.bytes) {
    const message = t.skills.tooMuch(formatNumber(limits.entries), limits.bytes / 1e6);
    throw new FloeError("too_large", message);
  }
  const reading = files.map(async (file) => ({
    path: file.webkitRelativePath || file.name,
    bytes: await bytesOf(file),
  }));
  return Promise.all(reading);
}
