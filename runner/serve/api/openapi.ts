import { STATUS_CODES } from "node:http";
import { z } from "zod";
import { version } from "../../../package.json";
import { COOKIE } from "./auth/credentials.ts";
import { type Route, statusOf } from "./route.ts";
import { errorBody } from "./schemas/account.ts";
import { omniMessage, serverEvent } from "./schemas/events.ts";

type Json = Record<string, unknown>;
type Convert = (schema: z.ZodType, io: "input" | "output") => z.core.JSONSchema.BaseSchema;

const PARAMETER = /:(\w+)(?:\{[^}]*\})?/g;

/** OpenAPI 3.1. A schema that has an id becomes a component. */
export function describeApi(groups: Record<string, Route[]>): Json {
  const schemas: Json = {};
  const convert: Convert = (schema, io) => {
    // In a wrapper, so that a schema with an id is referred to even at the top.
    const text = JSON.stringify(z.toJSONSchema(z.object({ schema }), { io }));
    const { $defs, properties } = JSON.parse(
      text.replaceAll('"#/$defs/', '"#/components/schemas/'),
    ) as { $defs?: Json; properties: { schema: z.core.JSONSchema.BaseSchema } };
    Object.assign(schemas, $defs);
    return properties.schema;
  };

  const paths: Record<string, Json> = {};
  for (const [tag, routes] of Object.entries(groups)) {
    for (const route of routes) {
      const operations = (paths[route.path.replace(PARAMETER, "{$1}")] ??= {});
      operations[route.method.toLowerCase()] = { tags: [tag], ...describeRoute(route, convert) };
    }
  }
  return {
    openapi: "3.1.0",
    info: { title: "Floe", version, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: "/" }],
    security: [{ cookie: [] }, { bearer: [] }],
    paths,
    components: {
      schemas,
      responses: { Error: { description: "A failure", ...asJson(convert(errorBody, "output")) } },
      securitySchemes: {
        cookie: { type: "apiKey", in: "cookie", name: COOKIE },
        bearer: { type: "http", scheme: "bearer" },
      },
    },
  };
}

function describeRoute(route: Route, convert: Convert): Json {
  const { query, body, noContentIf } = route;
  const status = statusOf(route);
  const inPath = [...route.path.matchAll(PARAMETER)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const { properties = {}, required = [] } = query ? convert(query, "input") : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
  return {
    operationId: route.name,
    summary: route.summary,
    security: route.isOpen && [],
    parameters: [...inPath, ...inQuery],
    requestBody: body && {
      required: !body.safeParse({}).success,
      ...asJson(convert(body, "input")),
    },
    responses: {
      [status]: { description: STATUS_CODES[status], ...describeReply(route, convert) },
      ...(noContentIf && { 204: { description: noContentIf } }),
      default: { $ref: "#/components/responses/Error" },
    },
  };
}

function describeReply({ reply }: Route, convert: Convert): Json {
  if (reply === undefined) return {};
  if (typeof reply !== "string") return asJson(convert(reply, "output"));
  if (reply !== "text/event-stream") return { content: { [reply]: {} } };
  return {
    description:
      "The data of an unnamed event is an OmniMessage, and of server_event a ServerEvent.",
    content: { [reply]: { schema: convert(z.union([omniMessage, serverEvent]), "output") } },
  };
}

function asJson(schema: unknown): Json {
  return { content: { "application/json": { schema } } };
}
