import { expect, test } from "vitest";
import { createMemoryFiles } from "../../state/memory-files.ts";
import { readConfig } from "./catalogue.ts";
import { benchmarkDirectory, CONFIG_FILE } from "./layout.ts";

const BENCHMARK = { projectId: "p", agentId: "a", benchmarkId: "b" };

test.each(["utf8", "utf16le"])("settings that Notepad saved as %s are read", async (encoding) => {
  const files = createMemoryFiles();
  const saved = Buffer.from('\uFEFFtitle = "Café"\r\nruns = 7\r\n', encoding);
  await files.write(`${benchmarkDirectory(BENCHMARK)}/${CONFIG_FILE}`, saved);
  expect(await readConfig(files, BENCHMARK)).toMatchObject({ title: "Café", runs: 7 });
});
