import { stringify } from "yaml";
import type { Runtime } from "../../ports.ts";
import { attempt } from "../../protocol/failure.ts";
import { childPath } from "../../protocol/paths.ts";
import { readFields } from "../../state/front-matter.ts";
import { decodeText, encodeText } from "../../state/text.ts";

export function goalPath({ ground }: Runtime): string {
  return childPath(ground.scratchpad, "GOAL.yaml");
}

export function writeGoalFile(runtime: Runtime, objective: string): Promise<void> {
  const text = stringify({ objective, status: "active" });
  return runtime.files.write(goalPath(runtime), encodeText(text));
}

/** A file whose status cannot be read counts as blocked, since no later round could end the goal. */
export async function readStatus(runtime: Runtime): Promise<"active" | "complete" | "blocked"> {
  const read = await attempt(() => runtime.files.read(goalPath(runtime)));
  const text = read.ok ? decodeText(read.value).normalize("NFKC") : "";
  const { fields, isValidYaml } = readFields(text.replace(/^```.*$/gm, ""));
  const status = fields.status?.toLowerCase().replace(/[\s.!]+$/, "");
  if (status === "complete" || status === "completed") return "complete";
  if (!status || status === "blocked") return "blocked";
  return isValidYaml || status === "active" ? "active" : "blocked";
}
