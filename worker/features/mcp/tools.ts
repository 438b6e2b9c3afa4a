// A server's tools as Floe's own.
import { z } from "zod";
import { prepareImage } from "../../compose/images.ts";
import type { ShrinkImage } from "../../ports.ts";
import { fromBase64 } from "../../protocol/base64.ts";
import type { McpToolView } from "../../protocol/client/mcp.ts";
import { attempt, FloeError, toFailure } from "../../protocol/failure.ts";
import { decodeText } from "../../state/text.ts";
import type { Tool } from "../../tools/index.ts";
import { headOf } from "../../tools/output.ts";
import type { Outcome } from "../../tools/tool.ts";
import type { ServerConfig } from "./config.ts";
import type { CallResult, ListedTool } from "./link.ts";
import { toolName } from "./names.ts";
import { normaliseSchema } from "./schema.ts";

const MAX_DESCRIPTION_LENGTH = 2048;
const MAX_IMAGES = 8;
const ANY_ARGUMENTS = z.looseObject({});

export interface ServerTool extends McpToolView {
  /** Absent if it has a `problem`. */
  schema?: Record<string, unknown>;
}

export type Call = (
  tool: string,
  input: Record<string, unknown>,
  signal: AbortSignal,
) => Promise<Outcome>;

/** Those that the entry lets through. One that cannot be offered says why. */
export function chooseTools(
  listed: ListedTool[],
  { only, except, permission }: ServerConfig,
): ServerTool[] {
  const distinct = [...new Map(listed.map((tool) => [tool.name, tool])).values()];
  return distinct
    .filter(({ name }) => (only?.includes(name) ?? true) && !except.includes(name))
    .map(({ name, description, inputSchema, annotations, execution }) => {
      const view = {
        name,
        description: headOf(description, MAX_DESCRIPTION_LENGTH).toWellFormed(),
        isReadOnly: permission ? permission === "r" : annotations.readOnlyHint,
      };
      if (execution.taskSupport === "required") {
        return { ...view, problem: "It runs only as an MCP task, which Floe does not support." };
      }
      try {
        return { ...view, schema: normaliseSchema(inputSchema) };
      } catch (thrown) {
        return { ...view, problem: toFailure(thrown).message };
      }
    });
}

export function asTool(
  server: string,
  tool: ServerTool,
  { timeoutMs }: ServerConfig,
  call: Call,
): Tool {
  const name = toolName(server, tool.name);
  return {
    name,
    description: tool.description || tool.name,
    permission: tool.isReadOnly ? "r" : "rw",
    parameters: ANY_ARGUMENTS,
    jsonSchema: tool.schema,
    ownSettings: { name, timeoutMs },
    run: (input, { signal }) => call(tool.name, input, signal),
  };
}

/** A result that the server marks as an error is thrown. */
export async function outcomeOf(result: CallResult, shrink: ShrinkImage): Promise<Outcome> {
  const images: string[] = [];

  async function show(base64: string): Promise<string> {
    if (images.length >= MAX_IMAGES)
      return `[an image is left out: a result shows ${MAX_IMAGES} at most]`;
    const image = await attempt(() => prepareImage(fromBase64(base64), shrink));
    if (!image.ok) return `[an image is left out: ${image.error.message}]`;
    images.push(image.value.url);
    return `[image, ${image.value.size}]`;
  }

  const lines: string[] = [];
  for (const part of result.content) {
    const { data, blob, mimeType = "", uri, name, ...rest } = { ...part, ...part.resource };
    const text = rest.text ?? (await textIn(blob, mimeType));
    const encoded = data ?? blob;
    if (text !== undefined) lines.push(uri ? `[resource ${uri}]\n${text}` : text);
    else if (encoded && mimeType.startsWith("image/")) lines.push(await show(encoded));
    else lines.push(`[${[part.type, name, uri, mimeType].filter(Boolean).join(", ")}]`);
  }
  const hasText = result.content.some(({ type }) => type === "text");
  if (!hasText && result.structuredContent) lines.push(JSON.stringify(result.structuredContent));

  const output = lines.join("\n");
  if (result.isError)
    throw new FloeError("mcp_error", output || "The tool failed, and did not say why.");
  return { output, ...(images.length > 0 && { images }) };
}

/** Some servers send every file as bytes. */
async function textIn(blob: string | undefined, mimeType: string): Promise<string | undefined> {
  if (blob === undefined || !/^text\/|^application\/(json|xml)/.test(mimeType)) return undefined;
  const decoded = await attempt(() => decodeText(fromBase64(blob)));
  return decoded.ok ? decoded.value : undefined;
}
