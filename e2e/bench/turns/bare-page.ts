// Runs in Chromium. Its files are in memory.
import { bareLoop } from "./bare-loop.ts";
import { fileText } from "./workload.ts";

export function run(url: string): Promise<void> {
  let turn = 0;
  return bareLoop(url, "read_file", () => Promise.resolve(fileText(turn++)));
}
