import type { Stock } from "../../feature.ts";
import type { Files } from "../../ports.ts";
import { DEFAULT_AGENT } from "../../protocol/summary.ts";
import { inTurn } from "../../state/in-turn.ts";
import type { AgentRef } from "../../state/layout.ts";
import { encodeText } from "../../state/text.ts";
import { benchmarksDirectory } from "./layout.ts";

const EXAMPLE = import.meta.glob<string>("./example/**", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Gives `default_agent` the example when its benchmarks are first asked for. Deleted, it stays so. */
export function stockExample(files: Files, agent: AgentRef): Promise<void> {
  const directory = benchmarksDirectory(agent);
  return inTurn(files, async () => {
    if (agent.agentId !== DEFAULT_AGENT || (await files.stat(directory))) return;
    const staged = `${directory}.${crypto.randomUUID().slice(0, 8)}`;
    for (const [path, text] of Object.entries(EXAMPLE)) {
      await files.write(staged + path.slice(".".length), encodeText(text));
    }
    // Another process may have been quicker.
    await files.move(staged, directory).catch(() => files.remove(staged));
  });
}

export async function stockOf(files: Files, agent: AgentRef): Promise<Stock | undefined> {
  if (agent.agentId !== DEFAULT_AGENT) return undefined;
  const directory = benchmarksDirectory(agent);
  const given = Object.entries(EXAMPLE).map(
    ([path, text]) => [directory + path.slice(".".length), encodeText(text)] as const,
  );
  return { files: new Map(given), wasGiven: Boolean(await files.stat(directory)) };
}
