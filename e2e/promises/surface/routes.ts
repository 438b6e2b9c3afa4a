// The OpenAPI text without its prose, in a form that can be read in a diff.
const indent = (text: string) => text.replace(/^/gm, "  ");
const LIMITS = ["minLength", "maxLength", "minimum", "maximum", "minItems", "maxItems", "pattern"];

export function reportRoutes({ paths, components }): string {
  const routes = Object.keys(paths)
    .sort()
    .flatMap((path) =>
      Object.keys(paths[path])
        .sort()
        .map((method) => describeRoute(`${method.toUpperCase()} ${path}`, paths[path][method])),
    );
  const named = Object.entries(components.schemas).map(([name, one]) => `${name} = ${spell(one)}`);
  return `${[...routes, ...named.sort()].join("\n\n")}\n`;
}

function describeRoute(address: string, route): string {
  const { operationId, security, parameters, requestBody, responses } = route;
  const lines = [
    ...parameters
      .filter((one) => one.in === "query")
      .map(({ name, required, schema }) => `query ${name}${required ? "" : "?"}: ${spell(schema)}`),
    ...(requestBody ? [`body${requestBody.required ? "" : "?"}: ${contentOf(requestBody)}`] : []),
    ...Object.entries(responses)
      .filter(([status]) => status !== "default")
      .map(([status, response]) => `${status} ${contentOf(response)}`.trim()),
  ];
  return `${address} (${operationId}${security ? ", no login" : ""})\n${indent(lines.join("\n"))}`;
}

function contentOf({ content = {} }): string {
  return Object.entries(content)
    .map(([type, { schema }]) => [type.replace("application/json", ""), schema && spell(schema)])
    .map((words) => words.join(" ").trim())
    .join();
}

function spell(schema): string {
  const limits = LIMITS.filter((key) => key in schema)
    .filter((key) => Math.abs(schema[key]) !== Number.MAX_SAFE_INTEGER)
    .map((key) => `${key} ${schema[key]}`);
  if ("default" in schema) limits.push(`default ${JSON.stringify(schema.default)}`);
  return shapeOf(schema) + (limits.length > 0 ? ` (${limits.join(", ")})` : "");
}

function shapeOf(schema): string {
  const { $ref, anyOf = schema.oneOf, allOf, items, properties = {}, required = [] } = schema;
  if ($ref) return $ref.split("/").at(-1);
  if (anyOf) return anyOf.map(spell).join(" | ");
  if (allOf) return allOf.map(spell).join(" & ");
  if ("const" in schema) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((one) => JSON.stringify(one)).join(" | ");
  if (items) return `Array<${spell(items)}>`;
  if (schema.type !== "object") return [schema.type ?? "unknown"].flat().join(" | ");
  const fields = Object.keys(properties)
    .sort()
    .map((name) => `${name}${required.includes(name) ? "" : "?"}: ${spell(properties[name])}`);
  if (schema.additionalProperties) fields.push(`[key]: ${spell(schema.additionalProperties)}`);
  return fields.length > 0 ? `{\n${indent(fields.join("\n"))}\n}` : "{}";
}
