// The least that an agent can do. It stores nothing and checks nothing, and runs in a browser too.
import { PROMPT, type Work } from "./workload.ts";

interface Delta {
  content?: string;
  tool_calls?: { id?: string; function: { arguments: string } }[];
}

export async function bareLoop(
  url: string,
  work: Work,
  runTool: (args: Record<string, string>) => Promise<string>,
): Promise<void> {
  const tools = [{ type: "function", function: { name: work, parameters: { type: "object" } } }];
  const messages: object[] = [{ role: "user", content: PROMPT }];
  for (;;) {
    const response = await fetch(`${url}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ model: "bench", stream: true, tools, messages }),
    });
    const deltas = (await response.text())
      .split("\n\n")
      .filter((event) => event.startsWith("data: {"))
      .map((event): Delta => JSON.parse(event.slice("data: ".length)).choices[0].delta);
    const parts = deltas.flatMap((delta) => delta.tool_calls ?? []);
    if (parts.length === 0) return;

    const { id } = parts[0];
    const call = { name: work, arguments: parts.map((part) => part.function.arguments).join("") };
    const content = deltas.map((delta) => delta.content ?? "").join("");
    messages.push(
      { role: "assistant", content, tool_calls: [{ id, type: "function", function: call }] },
      { role: "tool", tool_call_id: id, content: await runTool(JSON.parse(call.arguments)) },
    );
  }
}
