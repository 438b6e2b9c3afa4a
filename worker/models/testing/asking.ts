import { onTestFinished } from "vitest";
import { type ModelServerOptions, startModelServer } from "../../../e2e/model/server.ts";
import { systemClock } from "../../clock.ts";
import type { Clock, Fetch, ModelDelta, ModelReply, ModelRequest, Turn } from "../../ports.ts";
import { type AssistantPart, type ToolCall, userMessage } from "../../protocol/messages.ts";
import type { ClientType } from "../../protocol/model.ts";
import type { Endpoint } from "../endpoint.ts";
import { createModel } from "../model.ts";

export const PIXEL =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";

/** For each protocol, a model that thinks and has the strictest rules. */
const THINKERS: Record<ClientType, string> = {
  ollama: "qwen3",
  "openai-chat": "deepseek-reasoner",
  "openai-responses": "gpt-5",
  "ant-messages": "claude-haiku-4-5",
  gemini: "gemini-3-flash",
};

export interface Asking extends Partial<ModelRequest> {
  model?: string;
  endpoint?: Partial<Endpoint>;
  fetch?: Fetch;
  clock?: Clock;
  signal?: AbortSignal;
  onDelta?: (delta: ModelDelta) => void;
}

/** Asks a model once. Without a `fetch` of its own, the endpoint must name a test's server. */
export async function ask(clientType: ClientType, asking: Asking) {
  const { model = THINKERS[clientType], endpoint, clock = systemClock, ...rest } = asking;
  const { fetch = globalThis.fetch, signal = new AbortController().signal, ...request } = rest;
  const ref = { provider: "test", model_id: model };
  const deltas: ModelDelta[] = [];
  const reply = await createModel(
    { ref, clientType, baseUrl: "https://model.invalid/v1", contextWindow: 200_000, ...endpoint },
    { fetch, clock },
  ).generate(
    {
      system: "Be brief.",
      tools: [{ name: "read_file", description: "Reads.", parameters: READ_PARAMETERS }],
      turns: [user("Hello")],
      thinkingLevel: "medium",
      maxOutputTokens: 32_000,
      idleTimeoutMs: 0,
      ...request,
    },
    signal,
    (delta) => {
      deltas.push(delta);
      asking.onDelta?.(delta);
    },
  );
  return { ...reply, deltas };
}

const READ_PARAMETERS = { type: "object", properties: { file_path: { type: "string" } } };

/** Starts a scripted server for this test, and gives a way to ask it. */
export async function serve(clientType: ClientType, options: ModelServerOptions) {
  const server = await startModelServer(options);
  onTestFinished(() => server.close());
  const baseUrl = server.baseUrl(clientType);
  return {
    server,
    ask: (asking: Asking = {}) =>
      ask(clientType, { ...asking, endpoint: { baseUrl, ...asking.endpoint } }),
  };
}

/** A `fetch` that answers with these events. */
export function streaming(...events: unknown[]): Fetch {
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
  return async () => new Response(body, { headers: { "content-type": "text/event-stream" } });
}

export function user(text: string): Turn {
  return { role: "user", parts: [userMessage(text)] };
}

export function call(id: string, name = "read_file"): ToolCall {
  const common = { role: "assistant", stop_reason: "completed" } as const;
  return { type: "tool_call", name, arguments: "{}", tool_call_id: id, ...common };
}

/** An assistant turn and the results of its calls, with ids filled in as the engine does. */
export function step(sent: AssistantPart[], images?: string[]): Turn[] {
  const parts = sent.map((part) =>
    part.type === "tool_call"
      ? { ...part, tool_call_id: part.tool_call_id || crypto.randomUUID() }
      : part,
  );
  const results = callsOf({ parts }).map(({ name, tool_call_id }) => ({
    ...({ type: "tool_call_output", role: "user", stop_reason: "completed" } as const),
    name,
    tool_call_id,
    output: "contents",
    images,
  }));
  const turn: Turn = { role: "assistant", parts };
  return results.length > 0 ? [turn, { role: "tool", results }] : [turn];
}

export function callsOf({ parts }: Pick<ModelReply, "parts">): ToolCall[] {
  return parts.filter((part) => part.type === "tool_call");
}

export function contentOf(part: AssistantPart): string {
  return part.type === "text"
    ? part.text
    : part.type === "thinking"
      ? part.thinking
      : part.arguments;
}

/** The deltas joined by their index, which should give each part's content. */
export function joinDeltas(deltas: ModelDelta[]): string[] {
  const joined: string[] = [];
  for (const { index, text } of deltas) joined[index] = (joined[index] ?? "") + text;
  return joined;
}
