// A misspelt key would leave its default in force, and nobody would know.
import { z } from "zod";
import { isRecord } from "../protocol/config-path.ts";

export interface UnknownKey {
  path: (string | number)[];
  /** It does not quote the key, which may be a secret that was pasted in the wrong place. */
  problem: string;
}

/** Keys that hold YAML anchors, or another program's notes. */
const FOREIGN = /^x[-_]/;

/** The keys of `data` that `schema` does not name. A mapping that names none may hold any. */
export function unknownKeys(
  schema: z.core.$ZodType,
  data: unknown,
  path: UnknownKey["path"] = [],
): UnknownKey[] {
  if (isWrapper(schema)) return unknownKeys(schema.unwrap(), data, path);
  if (schema instanceof z.ZodArray && Array.isArray(data)) {
    return data.flatMap((item, at) => unknownKeys(schema.element, item, [...path, at]));
  }
  if (!(schema instanceof z.ZodObject) || !isRecord(data)) return [];
  const fields = new Map<string, z.core.$ZodType>(Object.entries(schema.shape));
  return Object.entries(data).flatMap(([key, value]) => {
    const field = fields.get(key);
    if (field) return unknownKeys(field, value, [...path, key]);
    if (fields.size === 0 || FOREIGN.test(key)) return [];
    return {
      path: [...path, key],
      problem: `Floe has no such key. ${adviceOn(key, [...fields.keys()])}`,
    };
  });
}

function isWrapper(schema: unknown): schema is z.ZodOptional | z.ZodDefault | z.ZodPrefault {
  return [z.ZodOptional, z.ZodDefault, z.ZodPrefault].some((kind) => schema instanceof kind);
}

function adviceOn(key: string, known: string[]): string {
  if (/\u00a0/.test(key)) return "Replace its no-break spaces with plain ones.";
  const bare = (name: string): string => name.toLowerCase().replace(/[_-]/g, "");
  const alike = known.filter((one) => bare(one).startsWith(bare(key)));
  return alike.length === 1
    ? `Did you mean ${alike.join()}?`
    : `The keys here are ${known.join(", ")}.`;
}
