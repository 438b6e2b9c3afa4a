import type { Files } from "../ports.ts";
import { FloeError } from "../protocol/failure.ts";
import { readOptional, readOptionalText } from "./optional-text.ts";
import { encodeLike } from "./rewrite.ts";

/** Writes a file that people edit too, keeping the encoding and the line ends that it has. */
export async function saveText(files: Files, path: string, text: string): Promise<void> {
  await files.write(path, encodeLike(await readOptional(files, path), text));
}

/** For files that the agent edits too: the person's edit must not undo one that they never saw. */
export async function saveIfUnchanged(
  files: Files,
  path: string,
  { text, before }: { text: string; before: string },
): Promise<void> {
  if ((await readOptionalText(files, path)) !== before) {
    const advice = "Copy your text, close this, and open it again.";
    throw new FloeError("conflict", `The file has changed since you opened it. ${advice}`);
  }
  await saveText(files, path, text);
}
