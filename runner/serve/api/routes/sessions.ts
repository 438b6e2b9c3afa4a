import { isAbsolute } from "node:path";
import { existingFolder } from "../../../node/open-conversation.ts";
import { badRequest } from "../errors.ts";
import { AGENT, route, type Services, SESSION } from "../route.ts";
import { paging } from "../schemas/files.ts";
import {
  forkRequest,
  sessionCreate,
  sessionPatch,
  type SessionResponse,
  sessionResponse,
  sessionsResponse,
} from "../schemas/sessions.ts";
import { sessionInfo } from "../session-info.ts";
import { modelIn } from "./models.ts";

async function inFull(services: Services, sessionId: string): Promise<SessionResponse> {
  await services.engine.refresh(sessionId);
  const session = sessionInfo(services, sessionId);
  const files = await services.engine.query("trace.files", { agent: session, sessionId });
  return { session: { ...session, tracePath: files.at(-1)?.path } };
}

/** The caller cannot know what a relative path would be relative to. */
function folderOf(workspace: string): Promise<string> {
  if (isAbsolute(workspace) && !workspace.includes("\0")) return existingFolder(workspace);
  throw badRequest("workspace: Give the absolute path of a folder on the server.");
}

export const sessionRoutes = [
  route("listSessions", `GET ${AGENT}/sessions`, {
    summary: "List the agent's sessions, the newest first",
    query: paging,
    reply: sessionsResponse,
    handle(call) {
      const { offset, limit = Infinity } = call.query;
      const page = call.engine.sessionsOf(call.params).slice(offset, offset + limit);
      return { sessions: page.map(({ id }) => sessionInfo(call, id)) };
    },
  }),

  route("createSession", `POST ${AGENT}/sessions`, {
    summary: "Create a session",
    body: sessionCreate,
    status: 201,
    reply: sessionResponse,
    async handle(call) {
      const { workspace, approvalMode } = call.body;
      const { id } = await call.engine.submit("session.create", {
        ...call.params,
        model: await modelIn(call.engine, call.params, call.body),
        workspace: workspace ? await folderOf(workspace) : undefined,
        approval_mode: approvalMode,
      });
      return inFull(call, id);
    },
  }),

  route("getSession", `GET ${SESSION}`, {
    summary: "Describe a session",
    reply: sessionResponse,
    handle: (call) => inFull(call, call.params.sessionId),
  }),

  route("updateSession", `PATCH ${SESSION}`, {
    summary: "Change a session's settings",
    body: sessionPatch,
    reply: sessionResponse,
    async handle(call) {
      const { engine, body } = call;
      const { sessionId } = call.params;
      await engine.submit("session.update", {
        sessionId,
        title: body.title,
        archived: body.archived,
        approval_mode: body.approvalMode,
        thinking_level: body.thinkingLevel,
        model: await modelIn(engine, engine.session(sessionId), body),
      });
      return inFull(call, sessionId);
    },
  }),

  route("deleteSession", `DELETE ${SESSION}`, {
    summary: "Stop a session, and delete its trace and scratchpad",
    handle: ({ engine, params }) => engine.submit("session.delete", params),
  }),

  route("forkSession", `POST ${SESSION}/fork`, {
    summary: "Copy a session up to a reply, into a workspace of its own",
    body: forkRequest,
    status: 201,
    reply: sessionResponse,
    async handle(call) {
      const { id } = await call.engine.submit("session.fork", { ...call.params, ...call.body });
      return inFull(call, id);
    },
  }),
];
