import type {
  LanguageModelV3CallOptions,
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3TextPart,
  LanguageModelV3ToolResultOutput,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { ModelRequest, Turn } from "../ports.ts";
import { acceptableToolName, type AssistantPart, type ToolOutput } from "../protocol/messages.ts";

/** How one protocol wants history sent back. */
export interface Replay {
  /** Carries a part's fidelity. Thinking that gets none is unsigned, and is left out. */
  partOptions(part: AssistantPart): SharedV3ProviderOptions | undefined;
  messageOptions?(parts: AssistantPart[]): SharedV3ProviderOptions | undefined;
  /** The call ids that are accepted. Others, made by another provider, get a stand-in. */
  callId: RegExp;
  /** Set where a tool's result can hold only text, so its images follow as a user message. */
  hasTextOnlyResults?: boolean;
}

type AssistantContent = Extract<LanguageModelV3Message, { role: "assistant" }>["content"];

const STAND_IN_ID_LENGTH = 9;

/** Each request repeats the turns of the one before, as the same objects. */
const written = new WeakMap<Turn, { replay: Replay; messages: LanguageModelV3Message[] }>();

/** The part of a call that is the same for every protocol. Its messages must not be changed. */
export function toCallOptions(request: ModelRequest, replay: Replay): LanguageModelV3CallOptions {
  const { system, maxOutputTokens, temperature } = request;
  const prompt: LanguageModelV3Message[] = [];
  if (!isBlank(system)) prompt.push({ role: "system", content: system });
  for (const turn of request.turns) {
    let known = written.get(turn);
    if (known?.replay !== replay) {
      written.set(turn, (known = { replay, messages: toMessages(turn, replay) }));
    }
    prompt.push(...known.messages);
  }
  return {
    prompt,
    tools: request.tools.map(({ name, description, parameters }) => ({
      type: "function",
      name,
      description,
      inputSchema: { type: "object", properties: {}, ...parameters },
    })),
    maxOutputTokens,
    temperature,
  };
}

function toMessages(turn: Turn, replay: Replay): LanguageModelV3Message[] {
  switch (turn.role) {
    case "user": {
      const content = turn.parts.flatMap<LanguageModelV3TextPart | LanguageModelV3FilePart>(
        (part) => (part.type === "text" ? toText(part.text) : toImage(part.image_url)),
      );
      return content.length > 0 ? [{ role: "user", content }] : [];
    }
    case "assistant": {
      const content = turn.parts.flatMap((part) => toAssistantContent(part, replay));
      // Providers refuse reasoning that leads to nothing.
      while (content.at(-1)?.type === "reasoning") content.pop();
      const providerOptions = replay.messageOptions?.(turn.parts);
      return content.length > 0 ? [{ role: "assistant", content, providerOptions }] : [];
    }
    case "tool":
      return toResults(turn.results, replay);
  }
}

function toAssistantContent(part: AssistantPart, replay: Replay): AssistantContent {
  const providerOptions = replay.partOptions(part);
  switch (part.type) {
    case "text":
      return toText(part.text).map((text) => ({ ...text, providerOptions }));
    case "thinking":
      return providerOptions ? [{ type: "reasoning", text: part.thinking, providerOptions }] : [];
    case "tool_call": {
      const input: unknown = JSON.parse(part.arguments);
      return [{ type: "tool-call", ...identify(part, replay), input, providerOptions }];
    }
  }
}

function toResults(
  results: (ToolOutput & { name: string })[],
  replay: Replay,
): LanguageModelV3Message[] {
  const answers: LanguageModelV3Message = {
    role: "tool",
    content: results.map((result) => ({
      type: "tool-result",
      ...identify(result, replay),
      output: toOutput(result.output, replay.hasTextOnlyResults ? [] : result.images),
    })),
  };
  if (!replay.hasTextOnlyResults) return [answers];
  const content = results.flatMap(({ name, images = [] }) =>
    images.length > 0 ? [...toText(`Images from ${name}:`), ...images.map(toImage)] : [],
  );
  return content.length > 0 ? [answers, { role: "user", content }] : [answers];
}

function toOutput(text: string, images: string[] = []): LanguageModelV3ToolResultOutput {
  if (images.length === 0) return { type: "text", value: text };
  const shown = images.map((url) => {
    const inline = readDataUrl(url);
    return inline
      ? { type: "image-data" as const, ...inline }
      : { type: "image-url" as const, url };
  });
  return { type: "content", value: [...toText(text), ...shown] };
}

function toText(text: string): LanguageModelV3TextPart[] {
  return isBlank(text) ? [] : [{ type: "text", text }];
}

function toImage(url: string): LanguageModelV3FilePart | LanguageModelV3TextPart {
  const inline = readDataUrl(url);
  if (inline) return { type: "file", ...inline };
  if (/^https?:/.test(url) && URL.canParse(url)) {
    return { type: "file", mediaType: "image/*", data: new URL(url) };
  }
  return { type: "text", text: "[an image that could not be read]" };
}

function readDataUrl(url: string): { mediaType: string; data: string } | undefined {
  const [header, mediaType] = /^data:(image\/[^;,]+)[^,]*;base64,/.exec(url) ?? [];
  return header && mediaType ? { mediaType, data: url.slice(header.length) } : undefined;
}

/** A model can call a tool under an id that its own provider would not take back. */
function identify(
  { name, tool_call_id: id }: { name: string; tool_call_id: string },
  { callId }: Replay,
): { toolCallId: string; toolName: string } {
  return { toolCallId: callId.test(id) ? id : standInId(id), toolName: acceptableToolName(name) };
}

/** Nine letters and digits suit even Mistral. The same id gives the same, so caches still hit. */
function standInId(id: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(id)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(36).padStart(STAND_IN_ID_LENGTH, "0").slice(-STAND_IN_ID_LENGTH);
}

function isBlank(text: string): boolean {
  return text.trim() === "";
}
