import { z } from "zod";
import { omniMessage } from "./events.ts";

export const workspacePath = z
  .string()
  .max(4096)
  .regex(/^[^\0]*$/, "A path holds no NUL character.")
  .describe("Relative to the workspace.");

export const upload = z.object({ dataBase64: z.string() });
export type FileUploadRequest = z.input<typeof upload>;

const entry = z.object({
  name: z.string(),
  kind: z.enum(["dir", "file"]),
  sizeBytes: z.int(),
  mtime: z.iso.datetime(),
});
export type WorkspaceFileEntry = z.output<typeof entry>;

export const filesResponse = z.object({ path: z.string(), entries: z.array(entry) });
export type WorkspaceFilesResponse = z.output<typeof filesResponse>;

export const statRequest = z.object({ paths: z.array(z.string().max(4096)).max(100) });
export type FilesStatRequest = z.input<typeof statRequest>;

export const statResponse = z.object({ existing: z.array(z.string()) });
export type FilesStatResponse = z.output<typeof statResponse>;

export const paging = z.object({
  offset: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).optional(),
});

const traceFile = z.object({
  index: z.int(),
  date: z.string(),
  sizeBytes: z.int(),
  mtime: z.iso.datetime(),
});
export type TraceFileInfo = z.output<typeof traceFile>;

export const sessionTraces = z.object({ files: z.array(traceFile) });
export type SessionTracesResponse = z.output<typeof sessionTraces>;

export const agentTraces = z.object({
  dates: z.array(
    z.object({
      date: z.string(),
      sessions: z.array(sessionTraces.extend({ sessionId: z.string() })),
    }),
  ),
});
export type AgentTracesResponse = z.output<typeof agentTraces>;

export const traceEvents = z.object({
  events: z.array(omniMessage),
  offset: z.int(),
  limit: z.int(),
  total: z.int(),
});
export type TraceEventsResponse = z.output<typeof traceEvents>;
