// Ollama's own protocol. Unlike its OpenAI-style route, it lets a request set the context size.
import type {
  JSONObject,
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
} from "@ai-sdk/provider";
import type { ModelRequest } from "../../ports.ts";
import { chooseEffort } from "../effort.ts";
import type { Endpoint } from "../endpoint.ts";
import { type Replay, toCallOptions } from "../prompt.ts";
import { readOllama, splitLines } from "./ollama-stream.ts";
import type { Protocol } from "./protocol.ts";

const REPLAY: Replay = {
  partOptions: () => undefined,
  messageOptions(parts) {
    const own = parts.map((part) =>
      part.type === "thinking" && part.fidelity ? part.thinking : "",
    );
    return { ollama: { thinking: own.join("") || undefined } };
  },
  callId: /^.+$/,
  hasTextOnlyResults: true,
};

export const protocol: Protocol = {
  prepare,
  write: ({ baseUrl }, options) =>
    Promise.resolve({ url: `${baseUrl}/api/chat`, body: JSON.stringify(toBody(options)) }),
  split: splitLines,
  reader: readOllama,
};

function prepare(endpoint: Endpoint, request: ModelRequest): LanguageModelV3CallOptions {
  const { maxOutputTokens: num_predict, temperature } = request;
  const ollama: JSONObject = {
    model: endpoint.ref.model_id,
    think: thinkFor(endpoint, request),
    options: { num_ctx: endpoint.contextWindow, num_predict, temperature },
    // It would otherwise drop the start of a long conversation, and say nothing.
    truncate: false,
    shift: false,
  };
  return { ...toCallOptions(request, REPLAY), providerOptions: { ollama } };
}

/** gpt-oss takes a level and cannot be switched off; the others take only a switch. */
function thinkFor(
  endpoint: Endpoint,
  { thinkingLevel }: ModelRequest,
): string | boolean | undefined {
  if (endpoint.ref.model_id.includes("gpt-oss")) {
    return chooseEffort(endpoint, thinkingLevel, { efforts: ["low", "medium", "high"] });
  }
  const effort = chooseEffort(endpoint, thinkingLevel);
  return effort && effort !== "none";
}

function toBody({ prompt, tools = [], providerOptions }: LanguageModelV3CallOptions): object {
  const functions = tools.flatMap((tool) => {
    if (tool.type !== "function") return [];
    const { name, description, inputSchema: parameters } = tool;
    return { type: "function", function: { name, description, parameters } };
  });
  return {
    ...providerOptions?.ollama,
    messages: prompt.flatMap(toMessages),
    ...(functions.length > 0 && { tools: functions }),
    stream: true,
  };
}

function toMessages(message: LanguageModelV3Message): object[] {
  if (message.role === "system") return [{ role: "system", content: message.content }];
  const texts: string[] = [];
  const images: string[] = [];
  const calls: object[] = [];
  const results: object[] = [];
  for (const part of message.content) {
    if (part.type === "text") {
      texts.push(part.text);
    } else if (part.type === "file") {
      // It takes no image by address.
      if (typeof part.data === "string") images.push(part.data);
      else texts.push(`[image: ${String(part.data)}]`);
    } else if (part.type === "tool-call") {
      calls.push({ id: part.toolCallId, function: { name: part.toolName, arguments: part.input } });
    } else if (part.type === "tool-result" && part.output.type === "text") {
      const { toolName: tool_name, toolCallId: tool_call_id, output } = part;
      results.push({ role: "tool", content: output.value, tool_name, tool_call_id });
    }
  }
  if (message.role === "tool") return results;
  return [
    {
      role: message.role,
      content: texts.join("\n"),
      ...message.providerOptions?.ollama,
      ...(images.length > 0 && { images }),
      ...(calls.length > 0 && { tool_calls: calls }),
    },
  ];
}
