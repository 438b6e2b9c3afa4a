import type { FileInfo, Files, Runtime } from "../ports.ts";
import { FloeError } from "../protocol/failure.ts";
import { fileError } from "../protocol/file-error.ts";
import { nameOf, parentOf, resolvePath } from "../protocol/paths.ts";
import { decodeText } from "../state/text.ts";

/** A file tool holds a file whole, in several forms at once. */
const MAX_FILE_BYTES = 32 * 1024 * 1024;
const MAX_NEIGHBOURS = 20;
const SNIFFED_LENGTH = 8192;

export function pathOf({ file_path }: { file_path: string }, runtime: Runtime): string {
  return resolvePath(runtime.ground.workspace, file_path);
}

/** Describes what is at `path`, or fails with the names that are near it. */
export async function statOrSuggest(files: Files, path: string): Promise<FileInfo> {
  const info = await files.stat(path);
  if (info) return info;

  let missing = path;
  while ((await files.stat(parentOf(missing)))?.kind !== "directory") missing = parentOf(missing);
  const folder = parentOf(missing);
  const names = (await files.list(folder)).map(listedName);
  const nearest = names
    .map((name) => ({ name, likeness: sharedStart(name, nameOf(missing)) }))
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, MAX_NEIGHBOURS)
    .map(({ name }) => name);
  const more = names.length > nearest.length ? ` and ${names.length - nearest.length} more` : "";
  const neighbours = names.length > 0 ? `holds ${nearest.join(", ")}${more}` : "is empty";
  throw new FloeError("ENOENT", `${fileError("ENOENT", path).message}. ${folder} ${neighbours}`);
}

export function listedName({ name, kind }: FileInfo & { name: string }): string {
  return kind === "directory" ? `${name}/` : name;
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length]?.toLowerCase() === b[length]?.toLowerCase()) length++;
  return length;
}

/** The file's bytes, and its text as the model is shown it. Refuses huge and binary files. */
export async function readTextFile(
  files: Files,
  path: string,
): Promise<{ bytes: Uint8Array; text: string }> {
  const { size } = await statOrSuggest(files, path);
  if (size > MAX_FILE_BYTES) {
    const advice = "Use commands such as head, grep or sed on it";
    throw new FloeError("too_large", `${path} has ${size} bytes; the limit is 32 MiB. ${advice}.`);
  }
  const bytes = await files.read(path);
  const text = decodeText(bytes);
  if (isBinary(text.slice(0, SNIFFED_LENGTH))) {
    const advice = "Use commands such as file, od or strings on it";
    throw new FloeError("binary", `${path} is a binary file of ${size} bytes. ${advice}.`);
  }
  return { bytes, text };
}

/** Logs hold escapes and the odd bell; other control characters are rare in text. */
function isBinary(sample: string): boolean {
  const controls = (sample.match(/[^\P{Cc}\t\n\f]/gu) ?? []).filter((one) => one !== "\u001b");
  return sample.includes("\0") || controls.length > 4 + sample.length / 20;
}

/** A final line end closes the last line; it does not open another. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}
