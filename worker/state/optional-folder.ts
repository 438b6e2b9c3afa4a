import type { Files } from "../ports.ts";

/** What is in a folder that need not exist; without one, nothing. */
export async function listOptionalFolder(files: Files, path: string): ReturnType<Files["list"]> {
  return (await files.stat(path))?.kind === "directory" ? files.list(path) : [];
}
