// What an agent keeps: its vault, skills, memory, schedules and benchmarks.
import { z } from "zod";
import { vaultCommands } from "../../../../worker/protocol/client/vault.ts";

export const vaultResponse = z.object({
  entries: z.array(z.object({ key: z.string(), valueMasked: z.string() })),
});
export type VaultResponse = z.output<typeof vaultResponse>;

const { name: key, value } = vaultCommands["vault.set"].input.shape;

export const vaultUpdate = z.object({
  entries: z.array(z.object({ key, value: value.optional().describe("Left out, it stays.") })),
});
export type VaultUpdateRequest = z.input<typeof vaultUpdate>;

const skill = z
  .object({
    name: z.string(),
    description: z.string(),
    shortDescription: z.string().optional(),
    shortDescriptionZh: z.string().optional(),
    version: z.number(),
    updated: z.string().optional(),
  })
  .meta({ id: "SkillMetadataItem" });
export type SkillMetadataItem = z.output<typeof skill>;

export const skillsResponse = z.object({ skills: z.array(skill) });
export type AgentSkillsResponse = z.output<typeof skillsResponse>;

export const skillInstall = z.object({ names: z.array(z.string()).min(1) });
export type SkillInstallRequest = z.input<typeof skillInstall>;

export const memoryResponse = z.object({
  scopes: z.array(
    z.object({
      scopeKey: z.string(),
      kind: z.enum(["user", "workspace"]),
      workspacePath: z.string().optional(),
      fileCount: z.int(),
    }),
  ),
});
export type MemoryOverviewResponse = z.output<typeof memoryResponse>;

const note = z.object({
  name: z.string().describe("The file's name."),
  title: z.string(),
  description: z.string(),
  updatedAt: z.string().optional(),
});
export type MemoryFileInfo = z.output<typeof note>;

export const notesResponse = z.object({ scopeKey: z.string(), files: z.array(note) });
export type MemoryFilesResponse = z.output<typeof notesResponse>;

export const noteResponse = z.object({ scopeKey: z.string(), file: note, content: z.string() });
export type MemoryFileResponse = z.output<typeof noteResponse>;

export const scheduleUpdate = z.object({
  prompt: z.string(),
  enabled: z.boolean(),
  startAt: z.string().describe("ISO 8601."),
  timezone: z.string().optional().describe("Whole days keep their hour in it. The default is UTC."),
  period: z.string().optional(),
  endAt: z.string().optional(),
  sessionId: z.string().optional(),
  workspace: z.string().optional(),
  provider: z.string().optional(),
  modelId: z.string().optional(),
});
export type ScheduleUpsertRequest = z.input<typeof scheduleUpdate>;

export const scheduleCreate = scheduleUpdate.extend({ name: z.string() });
export type ScheduleCreateRequest = z.input<typeof scheduleCreate>;

export const scheduleItem = scheduleCreate
  .extend({
    status: z.enum(["active", "disabled", "unapproved", "done"]),
    nextFireAt: z.iso.datetime().optional(),
    lastFiredAt: z.iso.datetime().optional(),
  })
  .meta({ id: "ScheduleItem" });
export type ScheduleItem = z.output<typeof scheduleItem>;

export const schedulesResponse = z.object({
  schedules: z.array(scheduleItem),
  invalidFiles: z.array(z.object({ name: z.string(), error: z.string() })),
});
export type SchedulesResponse = z.output<typeof schedulesResponse>;

const measures = z.object({
  score: z.number(),
  cost: z.number().nullable(),
  durationMs: z.number(),
});

const evaluation = measures.extend({
  time: z.string(),
  version: z.int(),
  provider: z.string(),
  modelId: z.string(),
  thinkingLevel: z.string().optional(),
  summaryTitle: z.string().optional(),
  summary: z.string().optional(),
  cases: z.array(
    measures.extend({
      case: z.string(),
      runs: z.array(measures.extend({ sessionId: z.string() })),
    }),
  ),
});
export type BenchmarkEvaluation = z.output<typeof evaluation>;

export const benchmarksResponse = z.object({
  benchmarks: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      description: z.string(),
      runs: z.int(),
      caseCount: z.int(),
      evaluations: z.array(evaluation),
    }),
  ),
});
export type BenchmarksResponse = z.output<typeof benchmarksResponse>;
