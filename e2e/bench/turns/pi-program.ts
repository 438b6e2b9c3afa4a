import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { answer } from "../answer.ts";
import { runPlainly } from "./plain-tools.ts";
import { argumentsOf, PROMPT, type Run } from "./workload.ts";

/** `peers` is the folder that pi is installed in. */
async function run(run: Run, peers: string): Promise<void> {
  const load = (path: string): Promise<Record<string, never>> =>
    import(pathToFileURL(join(peers, "node_modules/@earendil-works", path)).href);
  const { Agent } = await load("pi-agent-core/dist/index.js");
  const { streamSimple } = await load("pi-ai/dist/api/openai-completions.js");

  const names = Object.keys(argumentsOf(run.work, 0));
  const properties = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
  const tool = {
    name: run.work,
    label: run.work,
    description: run.work,
    parameters: { type: "object", properties },
    execute: async (_id: string, args: Record<string, string>) => ({
      content: [{ type: "text", text: await runPlainly(run, args) }],
      details: {},
    }),
  };
  const model = {
    id: "bench",
    name: "bench",
    api: "openai-completions",
    provider: "custom",
    baseUrl: run.url,
    reasoning: false,
    input: ["text"],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: 1_000_000,
    maxTokens: 32_000,
  };
  await new Agent({
    initialState: { systemPrompt: "You are an agent.", model, tools: [tool] },
    streamFn: streamSimple,
    getApiKey: () => "unused",
  }).prompt(PROMPT);
}

answer({ run });
