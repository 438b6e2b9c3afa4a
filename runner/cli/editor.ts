import { spawnSync } from "node:child_process";
import { FloeError } from "../../worker/protocol/failure.ts";

/** Waits for the person's editor, which has the terminal meanwhile. */
export function openInEditor(path: string): void {
  const editor = process.env.VISUAL?.trim() || process.env.EDITOR?.trim() || "vi";
  // As git does, since the variable may hold arguments: `code --wait`.
  const { status } = spawnSync("/bin/sh", ["-c", `${editor} "$1"`, "sh", path], {
    stdio: "inherit",
  });
  if (status === 0) return;
  const problem = status === 127 ? "was not found" : "failed";
  throw new FloeError(
    "bad_config",
    `The editor "${editor}" ${problem}. Set $EDITOR, or open ${path}.`,
  );
}
