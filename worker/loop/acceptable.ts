// Rewrites recorded messages into forms that every provider accepts. One bad item would otherwise
// be sent again with every later request, and end the session for good.
import {
  acceptableToolName,
  type AssistantPart,
  type ToolCall,
  type ToolOutput,
  type UserPart,
} from "../protocol/messages.ts";

export function acceptableUserPart(part: UserPart): UserPart | undefined {
  switch (part.type) {
    case "image_url":
      return part;
    case "text":
      return /\S/.test(part.text) ? { ...part, text: part.text.toWellFormed() } : undefined;
    default:
      return undefined;
  }
}

export function acceptableCall(call: ToolCall, id: string): ToolCall {
  const name = acceptableToolName(call.name);
  return { ...call, name, tool_call_id: id, arguments: acceptableArguments(call.arguments) };
}

export function acceptableOutput(output: ToolOutput, id: string): ToolOutput {
  return { ...output, tool_call_id: id, output: output.output.toWellFormed() || "[no output]" };
}

/** Empty when the reply holds nothing that may stand as a turn, such as thinking alone. */
export function acceptableReply(parts: AssistantPart[], ownModel: boolean): AssistantPart[] {
  if (!parts.some(hasSubstance)) return [];
  if (ownModel)
    return parts.filter((part) => part.type !== "text" || part.fidelity || hasSubstance(part));
  return parts.filter(hasSubstance).map(({ fidelity: _foreign, ...part }) => part);
}

function hasSubstance(part: AssistantPart): boolean {
  return part.type === "tool_call" || (part.type === "text" && /\S/.test(part.text));
}

function acceptableArguments(json: string): string {
  try {
    const value: unknown = JSON.parse(json);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return "{}";
    if (!/\\ud[89a-f]/i.test(json)) return json.toWellFormed();
    // JSON.stringify escapes a surrogate only when it stands alone.
    return JSON.stringify(value).replace(/\\(?:\\|ud[89a-f]..)/g, (escape) =>
      escape === "\\\\" ? escape : "\ufffd",
    );
  } catch {
    return "{}";
  }
}
