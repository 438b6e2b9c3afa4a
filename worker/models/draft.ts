import type { ModelDelta } from "../ports.ts";
import type { AssistantPart, Fidelity, StopReason } from "../protocol/messages.ts";
import type { ModelFault } from "../protocol/model.ts";
import type { Usage } from "./usage.ts";

/** Why the provider says the reply ended. */
export type Finish = "stop" | "length" | { fault: ModelFault; reason: string };

/** A protocol's own name for a part of the reply, such as a block's index. */
export type PartKey = string | number;

interface DraftPart {
  index: number;
  type: AssistantPart["type"];
  text: string;
  name: string;
  id: string;
  fidelity?: Fidelity;
}

/** A reply while it streams. A part takes its place once it has something in it. */
export class Draft {
  finish?: Finish;
  usage?: Usage;
  /** Set when a stream ends with the reply unfinished, and this token asks for the rest. */
  continuation?: string;
  private readonly parts = new Map<PartKey, DraftPart>();

  /** `onDelta` also hears of a signature, as an empty delta, since that is progress too. */
  constructor(private readonly onDelta: (delta: ModelDelta) => void) {}

  write(key: PartKey, type: "text" | "thinking", text: unknown): void {
    if (typeof text === "string" && text !== "") this.extend(this.open(key, type), text);
  }

  /** Adds the provider's opaque data to a part, which may have no text at all. */
  sign(key: PartKey, type: AssistantPart["type"], fidelity: Fidelity): void {
    const part = this.open(key, type);
    part.fidelity = { ...part.fidelity, ...fidelity };
    this.extend(part, "");
  }

  openCall(key: PartKey, name: string, id: unknown): void {
    const part = this.open(key, "tool_call");
    part.name = name;
    part.id = typeof id === "string" ? id : "";
    this.extend(part, "");
  }

  writeArguments(key: PartKey, text: unknown): void {
    const part = this.parts.get(key);
    if (part?.type === "tool_call" && typeof text === "string" && text) this.extend(part, text);
  }

  /** What the part holds so far; `undefined` if it was never opened. */
  textOf(key: PartKey): string | undefined {
    return this.parts.get(key)?.text;
  }

  /** Providers do not always admit it when a reply ran out in the middle of a call. */
  get isCutOff(): boolean {
    const last = [...this.parts.values()].at(-1);
    return this.finish === "length" || (last?.type === "tool_call" && isUnclosed(last.text));
  }

  /** Ends a completed reply. A call that takes no arguments streamed none, and is given `{}`. */
  complete(): void {
    for (const part of this.parts.values()) {
      const isWhole = this.finish === "stop" || part.index < this.parts.size - 1;
      if (part.type === "tool_call" && part.text === "" && isWhole) this.extend(part, "{}");
    }
  }

  toParts(stop_reason: StopReason): AssistantPart[] {
    return [...this.parts.values()].map(({ type, text, name, id, fidelity }) => {
      const common = { role: "assistant", stop_reason, ...(fidelity && { fidelity }) } as const;
      if (type === "text") return { type, text, ...common };
      if (type === "thinking") return { type, thinking: text, ...common };
      return { type, name, arguments: text, tool_call_id: id, ...common };
    });
  }

  private open(key: PartKey, type: AssistantPart["type"]): DraftPart {
    const part = this.parts.get(key) ?? {
      index: this.parts.size,
      type,
      text: "",
      name: "",
      id: "",
    };
    this.parts.set(key, part);
    return part;
  }

  private extend(part: DraftPart, text: string): void {
    const { index, type, name } = part;
    part.text += text;
    this.onDelta(type === "tool_call" ? { type, index, text, name } : { type, index, text });
  }
}

/** Whether JSON text stops inside a string, an object or a list. */
export function isUnclosed(json: string): boolean {
  let depth = 0;
  let isInString = false;
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') isInString = !isInString;
    else if (isInString) at += char === "\\" ? 1 : 0;
    else if (char === "{" || char === "[") depth++;
    else if (char === "}" || char === "]") depth--;
  }
  return isInString || depth > 0;
}
