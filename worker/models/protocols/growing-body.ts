// A request repeats the one before and adds a little, so only that little is converted and encoded.
import type { LanguageModelV3Message } from "@ai-sdk/provider";
import { concat } from "../../../relay/link/bytes.ts";
import type { Protocol } from "./protocol.ts";
import type { WriteText } from "./sdk.ts";

interface Encoded {
  prompt: LanguageModelV3Message[];
  /** The JSON of its messages, without the brackets of their list. */
  bytes: Uint8Array;
}

const NOTHING: Encoded = { prompt: [], bytes: new Uint8Array() };
const encoder = new TextEncoder();

/** For a protocol whose body has a list of `messages`, each written without regard to the others. */
export function growingBody(write: WriteText): Protocol["write"] {
  /** By each conversation's first message, and so forgotten with it. */
  const latest = new WeakMap<LanguageModelV3Message, Encoded>();

  return async (endpoint, options) => {
    const { prompt } = options;
    const first = prompt.find(({ role }) => role !== "system");
    const before = first && latest.get(first);
    const known = before && startsWith(prompt, before.prompt) ? before : NOTHING;

    const request = await write(endpoint, {
      ...options,
      prompt: prompt.slice(known.prompt.length),
    });
    const { messages, ...fields } = JSON.parse(request.body) as { messages: unknown[] };
    const comma = known.bytes.length > 0 && messages.length > 0 ? "," : "";
    const head = encoder.encode(`${JSON.stringify(fields).slice(0, -1)},"messages":[`);
    const tail = encoder.encode(`${comma}${JSON.stringify(messages).slice(1)}}`);

    const body = concat([head, known.bytes, tail]);
    if (first) latest.set(first, { prompt, bytes: body.subarray(head.length, -"]}".length) });
    return { ...request, body };
  };
}

/** The system message is made anew for each request. The others are the same objects. */
function startsWith(prompt: LanguageModelV3Message[], start: LanguageModelV3Message[]): boolean {
  return start.every(({ role, content }, index) => {
    const other = prompt[index];
    return other?.role === role && other.content === content;
  });
}
