import type { Files } from "../ports.ts";
import { decodeText } from "./text.ts";

/** The text of a file that need not exist; without one, the empty string. */
export async function readOptionalText(files: Files, path: string): Promise<string> {
  const bytes = await readOptional(files, path);
  return bytes ? decodeText(bytes) : "";
}

export async function readOptional(files: Files, path: string): Promise<Uint8Array | undefined> {
  return (await files.stat(path))?.kind === "file" ? files.read(path) : undefined;
}
