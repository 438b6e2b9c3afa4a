import { z } from "zod";
import type { FileEntry, Place } from "../../../../worker/protocol/client/files.ts";
import { attempt } from "../../../../worker/protocol/failure.ts";
import { fileError } from "../../../../worker/protocol/file-error.ts";
import { nameOf } from "../../../../worker/protocol/paths.ts";
import type { Engine } from "../engine.ts";
import { Refusal } from "../errors.ts";
import { uploadedBytes } from "../input.ts";
import { route, SESSION } from "../route.ts";
import {
  filesResponse,
  statRequest,
  statResponse,
  upload,
  type WorkspaceFileEntry,
  workspacePath,
} from "../schemas/files.ts";
import { isoTime } from "../session-info.ts";
import { sendFile } from "../untrusted.ts";

export const oneFile = z.object({ path: workspacePath.min(1) });
const flag = z.enum(["0", "1"]).optional();

export function workspaceOf({ sessionId }: { sessionId: string }): Place {
  return { sessionId, within: "workspace" };
}

export async function entryAt(engine: Engine, place: Place, path: string): Promise<FileEntry> {
  const [entry] = await engine.query("file.stat", { place, paths: [path] });
  if (!entry) throw fileError("ENOENT", path);
  return entry;
}

export async function readFile(
  engine: Engine,
  place: Place,
  path: string,
): Promise<{ path: string; bytes: Uint8Array }> {
  const entry = await entryAt(engine, place, path);
  const [bytes = new Uint8Array()] = await engine.query("file.read", { place, paths: [path] });
  return { path: entry.path, bytes };
}

function describe({ path, kind, size, modifiedAt }: FileEntry): WorkspaceFileEntry {
  const mtime = isoTime(modifiedAt);
  return { name: nameOf(path), kind: kind === "file" ? "file" : "dir", sizeBytes: size, mtime };
}

export const fileRoutes = [
  route("listFiles", `GET ${SESSION}/files`, {
    summary: "List a folder of the workspace",
    query: z.object({ path: workspacePath.default("") }),
    reply: filesResponse,
    async handle({ engine, params, query: { path } }) {
      const place = workspaceOf(params);
      const folder = path === "" ? undefined : await entryAt(engine, place, path);
      if (folder?.kind === "file") throw fileError("ENOTDIR", path);
      const entries = (await engine.query("file.list", { place, paths: [path] })).map(describe);
      return { path, entries: entries.sort((a, b) => a.kind.localeCompare(b.kind)) };
    },
  }),

  route("readFile", `GET ${SESSION}/files/content`, {
    summary: "Read a file of the workspace",
    query: oneFile.extend({ preview: flag, download: flag }),
    reply: "*/*",
    async handle({ engine, params, query, http }) {
      const file = await readFile(engine, workspaceOf(params), query.path);
      if (query.download === "1") return sendFile(http, file, "download");
      return sendFile(http, file, query.preview === "1" ? "preview" : "plain");
    },
  }),

  route("writeFile", `PUT ${SESSION}/files/content`, {
    summary: "Write a file of the workspace, and make its folders",
    query: oneFile,
    body: upload,
    isLarge: true,
    handle: ({ engine, params, query: { path }, body }) =>
      engine.submit("file.put", {
        place: workspaceOf(params),
        entries: [{ path, kind: "file", bytes: uploadedBytes(body) }],
      }),
  }),

  route("statFiles", `POST ${SESSION}/files/stat`, {
    summary: "Which of these paths are files of the workspace",
    body: statRequest,
    reply: statResponse,
    async handle({ engine, params, body }) {
      const existing: string[] = [];
      for (const path of new Set(body.paths)) {
        const entry = await attempt(() => entryAt(engine, workspaceOf(params), path));
        if (entry.ok && entry.value.kind === "file") existing.push(path);
      }
      return { existing };
    },
  }),

  route("readScratchFile", `GET ${SESSION}/scratchpad/:fileName`, {
    summary: "Read an attachment, or a file at the top of the scratchpad",
    reply: "*/*",
    async handle({ engine, params: { sessionId, fileName }, http }) {
      const place = { sessionId, within: "scratchpad" } as const;
      const paths = fileName.includes("/") ? [] : [`attachments/${fileName}`, fileName];
      for (const path of paths) {
        const file = await attempt(() => readFile(engine, place, path));
        if (file.ok) return sendFile(http, file.value, "scratch");
      }
      throw new Refusal(404, "file_not_found", "The scratchpad has no such file.");
    },
  }),
];
