import { z } from "zod";
import { FloeError } from "../protocol/failure.ts";
import type { ToolCall } from "../protocol/messages.ts";

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Names that models bring from other harnesses. */
const ALIASES: Record<string, string> = { file_path: "path", cmd: "command", workdir: "cwd" };

/** A JSON string, which may run to the end of the text unclosed. */
const JSON_STRING = /"[^"\\]*(?:\\[^]?[^"\\]*)*(?:"|$)/g;

const CUT_OFF =
  "The call was cut off before its arguments ended, so nothing was done. Send it in smaller " +
  "parts: for a long file, write the start and add the rest with further calls.";

const anyObject = z.record(z.string(), z.unknown());
const jsonSchemas = new WeakMap<z.ZodObject, JsonSchema>();

/** Leaves out the keywords that cost tokens and tell a model nothing. Validation keeps them. */
export function toJsonSchema(parameters: z.ZodObject): JsonSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(parameters, {
    io: "input",
    override({ jsonSchema }) {
      delete jsonSchema.minimum;
      delete jsonSchema.maximum;
      delete jsonSchema.minLength;
    },
  });
  return schema;
}

/** Forgives what has only one meaning; otherwise throws an error that says how to call again. */
export function parseArguments(call: ToolCall, parameters: z.ZodObject): Record<string, unknown> {
  const given = readArguments(call);
  const jsonSchema = jsonSchemas.get(parameters) ?? toJsonSchema(parameters);
  jsonSchemas.set(parameters, jsonSchema);
  const { properties = {}, required = [] } = jsonSchema;

  const input = Object.fromEntries(
    Object.entries(properties).map(([name, schema]) => {
      const value = given[name] ?? given[ALIASES[name] ?? name];
      return [name, typeof schema === "object" ? coerce(value, schema) : value];
    }),
  );
  const parsed = parameters.safeParse(input, {
    error: (issue) => (issue.input === undefined ? "missing" : undefined),
  });
  if (parsed.success) return parsed.data;

  const faults = parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  const names = Object.keys(properties).map((name) => name + (required.includes(name) ? "" : "?"));
  throw invalid(`${faults.join("; ")}. ${call.name} takes ${names.join(", ")}`);
}

/** The arguments as any object. */
export function readArguments({ arguments: text, stop_reason }: ToolCall): Record<string, unknown> {
  if (stop_reason === "malformed") throw new FloeError("cut_off", CUT_OFF);
  let value = text.trim() === "" ? {} : parseJson(text);
  // Some models encode the object twice.
  if (typeof value === "string" && value.startsWith("{")) value = parseJson(value);
  const object = anyObject.safeParse(value);
  if (!object.success) throw invalid("they must be a JSON object");
  return object.data;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(JSON_STRING, escapeWhitespace));
  } catch (error) {
    const outline = text.replace(JSON_STRING, "");
    if (outline.split("{").length > outline.split("}").length) {
      throw new FloeError("cut_off", CUT_OFF);
    }
    throw invalid(`they are not valid JSON (${String(error)})`);
  }
}

/** Small models write line breaks and tabs into a string as they are. */
function escapeWhitespace(literal: string): string {
  return literal.replace(/\\[^]|[\n\r\t]/g, (found) =>
    found.length === 1 ? JSON.stringify(found).slice(1, -1) : found,
  );
}

function coerce(value: unknown, { type }: JsonSchema): unknown {
  if (typeof value !== "string") return value ?? undefined;
  if (type === "string") return value.toWellFormed();
  if (value === "") return undefined;
  if (type === "boolean" && /^(true|false)$/i.test(value)) return value.toLowerCase() === "true";
  if ((type === "integer" || type === "number") && /^-?[\d.]+$/.test(value)) return Number(value);
  return value;
}

function invalid(reason: string): FloeError {
  return new FloeError("invalid_arguments", `Invalid arguments, so nothing was done: ${reason}.`);
}
