import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Run } from "./workload.ts";

/** The tools of the baselines. */
export async function runPlainly(
  { work, workspace }: Run,
  args: Record<string, string>,
): Promise<string> {
  if (work === "read_file") return readFile(join(workspace, args.file_path), "utf8");
  return (await promisify(execFile)("bash", ["--norc", "-c", args.cmd], { cwd: workspace })).stdout;
}
