import { z } from "zod";
import { prepareImage, type Tool } from "../../worker/index.ts";
import { FloeError, toFailure } from "../../worker/protocol/failure.ts";
import { shrinkOnNode } from "../node/shrink-image.ts";

/** A tool's name, wording and limits. A limit of 0 or less is no limit. */
export interface ToolDefinitionConfig {
  name: string;
  description?: string;
  /** A JSON Schema of an object. */
  parameters?: Record<string, unknown>;
  /** `r` promises that the tool changes nothing, so `read-only` mode does not ask. */
  permission?: "r" | "rw";
  forModel?: "vision" | "text-only";
  timeoutMs?: number;
  maxOutputLength?: number;
}

export interface ToolExecutionContext {
  workspaceDir: string;
  toolCallId: string;
  /** Aborts on a stop and at the time limit. */
  signal: AbortSignal;
  /** Streams output ahead of the result. */
  print: (text: string) => void;
  /** Adds an image to the result, from the bytes of its file. */
  showImage: (bytes: Uint8Array) => void;
}

export interface CustomTool<Arguments = Record<string, unknown>> extends Omit<
  ToolDefinitionConfig,
  "parameters"
> {
  description: string;
  /** A JSON Schema or a zod schema, of an object. Calls are checked against it. */
  parameters?: Record<string, unknown> | z.ZodType<Arguments>;
  /** The model gets a string as it is, any other value as JSON, and a thrown error as a failure. */
  execute(args: Arguments, context: ToolExecutionContext): unknown;
}

/** Infers the type of `execute`'s arguments from a zod schema. */
export function defineTool<Arguments extends Record<string, unknown>>(
  tool: CustomTool<Arguments>,
): CustomTool {
  return tool;
}

export function toEngineTools(tools: CustomTool[]): Tool[] {
  return tools.map((tool, at) => {
    const { name, description, permission = "rw", forModel, timeoutMs, maxOutputLength } = tool;
    if (!/^[\w-]{1,64}$/.test(name))
      throw refusal(name, "a name holds up to 64 letters, digits, _ and -");
    if (tools.findIndex((other) => other.name === name) < at)
      throw refusal(name, "it is given twice");
    return {
      name,
      description,
      permission,
      parameters: schemaOf(tool),
      ownSettings: { name, forModel, timeoutMs, maxOutputLength },
      async run(input, { runtime, signal, print, callId = "" }) {
        const shown: Uint8Array[] = [];
        const result = await tool.execute(input, {
          workspaceDir: runtime.ground.workspace,
          toolCallId: callId,
          signal,
          print,
          showImage: (bytes) => void shown.push(bytes),
        });
        const images = await Promise.all(shown.map((bytes) => prepareImage(bytes, shrinkOnNode)));
        return {
          output: typeof result === "string" ? result : JSON.stringify(result),
          ...(images.length > 0 && { images: images.map(({ url }) => url) }),
        };
      },
    };
  });
}

function schemaOf({ name, parameters = z.object({}) }: CustomTool): z.ZodObject {
  try {
    const schema = parameters instanceof z.ZodType ? parameters : z.fromJSONSchema(parameters);
    if (schema instanceof z.ZodObject) return schema;
  } catch (thrown) {
    throw refusal(name, toFailure(thrown).message);
  }
  throw refusal(name, "its parameters must be the schema of an object");
}

function refusal(name: string, reason: string): FloeError {
  return new FloeError("bad_input", `The tool "${name}" cannot be used: ${reason}.`);
}
