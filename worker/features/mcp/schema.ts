// A provider refuses a whole request for one schema that it dislikes.
import { isRecord } from "../../protocol/config-path.ts";
import { FloeError } from "../../protocol/failure.ts";

type Schema = Record<string, unknown>;

const MAX_LENGTH = 64 * 1024;
const MAX_DEPTH = 32;
const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];
const CHOICES = ["anyOf", "oneOf"];
const HOLD_SCHEMAS = [...CHOICES, "allOf", "items", "prefixItems", "additionalProperties", "not"];
const DROPPED = ["$schema", "$id", "$ref", "$defs", "definitions"];

/**
 * A plain object at the top, and no references. It may let more through than the original, since
 * the server checks each call. Throws if the schema cannot be made so.
 */
export function normaliseSchema(given: unknown): Schema {
  const root = given ?? {};
  if (!isRecord(root)) throw unusable("is not an object");
  let room = MAX_LENGTH - JSON.stringify(root).length;
  if (room < 0) throw unusable("is larger than 64 KB");

  function clean(schema: unknown, references: string[], depth: number): unknown {
    if (depth > MAX_DEPTH) throw unusable("is nested too deeply");
    const inner = (one: unknown): unknown => clean(one, references, depth + 1);
    if (Array.isArray(schema)) return schema.map(inner);
    if (!isRecord(schema)) return schema;

    const { $ref, ...rest } = schema;
    if (typeof $ref === "string") {
      const target = resolve(root, $ref);
      if (references.includes($ref)) return { type: target.type };
      if ((room -= JSON.stringify(target).length) < 0) throw unusable("is larger than 64 KB");
      return clean({ ...target, ...rest }, [...references, $ref], depth + 1);
    }
    const cleaned: Schema = {};
    for (const [key, value] of Object.entries(schema)) {
      if (DROPPED.includes(key) || (key === "required" && !Array.isArray(value))) continue;
      if (key === "type" && ![value].flat().every((type) => TYPES.includes(String(type)))) {
        throw unusable("names a type that JSON does not have");
      }
      cleaned[key] = HOLD_SCHEMAS.includes(key) ? inner(value) : value;
    }
    const types = [schema.type].flat();
    if (types.includes("array")) cleaned.items ??= {};
    if (types.includes("object") || "properties" in schema) {
      const properties = Object.entries(isRecord(schema.properties) ? schema.properties : {});
      cleaned.properties = Object.fromEntries(
        properties.map(([name, one]) => [name, isRecord(one) ? inner(one) : {}]),
      );
    }
    return cleaned;
  }

  const top = clean(root, [], 0);
  if (!isRecord(top) || ![top.type ?? "object"].flat().includes("object")) {
    throw unusable("does not describe an object");
  }
  const { properties, required } = flatten(top);
  const present = required.filter((name) => Object.hasOwn(properties, name));
  return {
    type: "object",
    properties,
    ...(present.length > 0 && { required: present }),
    ...(Boolean(top.additionalProperties) && { additionalProperties: top.additionalProperties }),
  };
}

/** Merges the branches. Of a choice, only what every branch requires is required. */
function flatten(schema: Schema): { properties: Schema; required: string[] } {
  const branchesOf = (key: string): ReturnType<typeof flatten>[] =>
    [schema[key]].flat().filter(isRecord).map(flatten);
  const [all, choices] = [branchesOf("allOf"), CHOICES.flatMap(branchesOf)];

  const variants = new Map<string, Map<string, unknown>>();
  for (const branch of [...all, ...choices]) {
    for (const [name, one] of Object.entries(branch.properties)) {
      variants.set(
        name,
        (variants.get(name) ?? new Map<string, unknown>()).set(JSON.stringify(one), one),
      );
    }
  }
  const merged = [...variants].map(([name, found]): [string, unknown] => {
    const anyOf = [...found.values()];
    return [name, anyOf.length === 1 ? anyOf[0] : { anyOf }];
  });
  const shared = choices[0]?.required.filter((name) =>
    choices.every((one) => one.required.includes(name)),
  );
  const own = [schema.required].flat().filter((name) => typeof name === "string");
  return {
    properties: {
      ...Object.fromEntries(merged),
      ...(isRecord(schema.properties) && schema.properties),
    },
    required: [...new Set([...own, ...all.flatMap((one) => one.required), ...(shared ?? [])])],
  };
}

function resolve(root: unknown, reference: string): Schema {
  const [start, ...steps] = reference.split("/");
  const target = steps.reduce<unknown>(
    (at, step) =>
      Reflect.get(Object(at), decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~")),
    start === "#" ? root : undefined,
  );
  if (!isRecord(target)) throw unusable("refers to a part that it does not hold");
  return target;
}

function unusable(why: string): FloeError {
  return new FloeError("bad_schema", `Its input schema ${why}.`);
}
