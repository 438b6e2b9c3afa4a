// One entry of the route table, from which requests are checked and the OpenAPI text is made.
import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { z } from "zod";
import type { Clock } from "../../../worker/index.ts";
import type { Account, Login } from "./auth/account.ts";
import type { PreviewTokens } from "./auth/preview-tokens.ts";
import type { Engine } from "./engine.ts";
import type { Streams } from "./stream/streams.ts";

export type HttpContext = Context<{ Bindings: HttpBindings }>;

export interface Services {
  root: string;
  publicUrl?: string;
  clock: Clock;
  engine: Engine;
  account: Account;
  previews: PreviewTokens;
  streams: Streams;
}

export interface Call<Params, Query, Body> extends Services {
  /** A project, agent or session that is named here exists. */
  params: Params;
  query: Query;
  body: Body;
  http: HttpContext;
  /** Absent only on an open route. */
  login?: Login;
}

type ParamsOf<Path extends string> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Record<Name, string> & ParamsOf<Rest>
  : Path extends `${string}:${infer Name}{${string}}`
    ? Record<Name, string>
    : Path extends `${string}:${infer Name}`
      ? Record<Name, string>
      : unknown;

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

interface Terms<Query, Body, Reply> {
  summary: string;
  /** It needs no login. */
  isOpen?: true;
  query?: z.ZodObject & z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The body carries files, and so has the higher limit. */
  isLarge?: true;
  /** Of a success. Without it: 200 if there is a reply, and otherwise 204. */
  status?: 201 | 202 | 302;
  /** The schema of a JSON reply, or the media type of a response that the handler makes. */
  reply?: z.ZodType<Reply> | `${string}/${string}`;
  /** When it answers 204 in place of `status`. */
  noContentIf?: string;
}

type Answer<Reply> = NoInfer<Reply> | Response;

export interface Route extends Terms<unknown, unknown, unknown> {
  name: string;
  method: Method;
  path: string;
  handle(call: Call<Record<string, string>, unknown, unknown>): unknown;
}

export function route<Path extends string, Query = unknown, Body = unknown, Reply = void>(
  name: string,
  address: `${Method} ${Path}`,
  entry: Terms<Query, Body, Reply> & {
    handle(call: Call<ParamsOf<Path>, Query, Body>): Answer<Reply> | Promise<Answer<Reply>>;
  },
): Route {
  const [method, path] = address.split(" ");
  return { name, method, path, ...entry } as Route;
}

export function statusOf({ status, reply }: Route): NonNullable<Route["status"]> | 200 | 204 {
  return status ?? (reply ? 200 : 204);
}

export const PROJECT = "/api/projects/:projectId";
export const AGENT = `${PROJECT}/agents/:agentId`;
export const SESSION = "/api/sessions/:sessionId";
