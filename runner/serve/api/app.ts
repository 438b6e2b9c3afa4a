import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { loginOf } from "./auth/credentials.ts";
import type { Engine } from "./engine.ts";
import { notFound, Refusal, refusalOf } from "./errors.ts";
import { type Address, requireKnownHost, requireOwnOrigin } from "./gate.ts";
import { BODY_BYTES, parse, readJson } from "./input.ts";
import { type HttpContext, type Route, type Services, statusOf } from "./route.ts";
import { ROUTES } from "./routes/index.ts";

export function createApp(services: Services, address: Address): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>({ strict: false });
  app.use((http, next) => {
    const { host, origin } = http.env.incoming.headers;
    http.header("X-Content-Type-Options", "nosniff");
    http.header("Cache-Control", "no-store");
    requireKnownHost(address, host);
    if (http.req.path.startsWith("/api/")) requireOwnOrigin(address, host, origin);
    return next();
  });
  for (const route of ROUTES) {
    app.on(route.method, route.path, (http) => answer(route, http, services));
  }
  app.notFound((http) => {
    const problem = "There is no such route. GET /api/openapi.json lists them.";
    return refuse(http, new Refusal(404, "not_found", problem));
  });
  app.onError((thrown, http) => refuse(http, refusalOf(thrown)));
  return app;
}

/** A body is read last, so that a request which fails anyway costs no memory. */
async function answer(route: Route, http: HttpContext, services: Services): Promise<Response> {
  const login = route.isOpen ? undefined : await loginOf(http, services);
  const params: Record<string, string> = http.req.param();
  await requireSubjects(services.engine, params);
  const query = route.query && parse(route.query, http.req.query(), "The query");
  const limit = route.isLarge ? BODY_BYTES.large : BODY_BYTES.usual;
  const body =
    route.body && parse(route.body, await readJson(http.env.incoming, limit), "The body");

  const reply = await route.handle({ ...services, params, query, body, http, login });
  if (reply instanceof Response) return reply;
  const status = statusOf(route);
  return route.reply && status !== 204 ? http.json(reply, status) : http.body(null, status);
}

async function requireSubjects(
  engine: Engine,
  { projectId, agentId, sessionId }: Partial<Record<string, string>>,
): Promise<void> {
  const session = sessionId === undefined ? undefined : await engine.refresh(sessionId);
  if (projectId === undefined) return;
  const projects = await engine.query("project.list", {});
  if (!projects.some((one) => one.projectId === projectId)) throw notFound("project", projectId);
  if (agentId === undefined) return;
  const agents = await engine.query("agent.list", { projectId });
  if (!agents.some((one) => one.agentId === agentId)) throw notFound("agent", agentId);
  if (session && (session.projectId !== projectId || session.agentId !== agentId)) {
    throw notFound("session", session.id);
  }
}

function refuse(http: HttpContext, { status, code, message, headers }: Refusal): Response {
  return http.json({ error: { code, message } }, status, headers);
}
