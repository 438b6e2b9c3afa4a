import { z } from "zod";
import { citationOf } from "../../protocol/knowledge.ts";
import { defineTool, type Tool } from "../../tools/tool.ts";
import type { Library } from "./library.ts";

export const DEFAULT_HITS = 5;
/** As many as stay within a tool's usual limit on output. */
const MAX_HITS = 12;

export function searchKnowledge(open: () => Promise<Library>): Tool {
  return defineTool({
    name: "search_knowledge",
    description: "Search the documents that the user added. Returns passages with file and page.",
    permission: "r",
    joinsLate: true,
    ownSettings: { name: "search_knowledge" },
    parameters: z.object({ query: z.string().min(1), limit: z.int().optional() }),
    async run({ query, limit = DEFAULT_HITS }, { signal }) {
      const count = Math.max(1, Math.min(limit, MAX_HITS));
      const { hits, notes } = await (await open()).find(query, count, signal);
      const passages = hits.map((hit) => `[${citationOf(hit)}]\n${hit.text}`);
      return {
        output: passages.join("\n\n") || "No passage matches. Try other words.",
        note: notes.join(" ") || undefined,
      };
    },
  });
}
