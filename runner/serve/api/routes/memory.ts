import type { AgentRef } from "../../../../worker/protocol/agent-ref.ts";
import { type Note, USER_SCOPE } from "../../../../worker/protocol/client/memory.ts";
import type { Engine } from "../engine.ts";
import { notFound } from "../errors.ts";
import { AGENT, route } from "../route.ts";
import {
  type MemoryFileInfo,
  memoryResponse,
  noteResponse,
  notesResponse,
} from "../schemas/agent-state.ts";

const FILES = `${AGENT}/memory/scopes/:scopeKey/files`;

type InScope = AgentRef & { scopeKey: string };

async function notesIn(engine: Engine, { scopeKey, ...agent }: InScope): Promise<Note[]> {
  const scope = (await engine.query("memory.list", { agent })).find(({ key }) => key === scopeKey);
  if (!scope) throw notFound("scope", scopeKey);
  return scope.notes;
}

async function noteOf(
  engine: Engine,
  { name, ...scope }: InScope & { name: string },
): Promise<Note> {
  const note = (await notesIn(engine, scope)).find(({ file }) => file === name);
  if (!note) throw notFound("note", name);
  return note;
}

function describe({ file, name, description, updatedAt }: Note): MemoryFileInfo {
  return { name: file, title: name, description, updatedAt };
}

export const memoryRoutes = [
  route("listMemoryScopes", `GET ${AGENT}/memory`, {
    summary: "List the memory's scopes",
    reply: memoryResponse,
    handle: async ({ engine, params: agent }) => ({
      scopes: (await engine.query("memory.list", { agent })).map(({ key, workspace, notes }) => ({
        scopeKey: key,
        kind: key === USER_SCOPE ? ("user" as const) : ("workspace" as const),
        workspacePath: workspace,
        fileCount: notes.length,
      })),
    }),
  }),

  route("listNotes", `GET ${FILES}`, {
    summary: "List a scope's notes",
    reply: notesResponse,
    handle: async ({ engine, params }) => ({
      scopeKey: params.scopeKey,
      files: (await notesIn(engine, params)).map(describe),
    }),
  }),

  route("getNote", `GET ${FILES}/:name`, {
    summary: "Read a note",
    reply: noteResponse,
    async handle({ engine, params }) {
      const note = await noteOf(engine, params);
      return { scopeKey: params.scopeKey, file: describe(note), content: note.text };
    },
  }),

  route("deleteNote", `DELETE ${FILES}/:name`, {
    summary: "Delete a note, and its line in the index",
    async handle({ engine, params }) {
      const { file } = await noteOf(engine, params);
      await engine.submit("memory.delete", { agent: params, scope: params.scopeKey, file });
    },
  }),
];
