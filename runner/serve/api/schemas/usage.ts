import { z } from "zod";
import { modelRef } from "./models.ts";

const groupBy = z.enum(["date", "agent", "model", "session"]);
export type UsageGroupBy = z.output<typeof groupBy>;

const day = z.iso.date("A day is written as 2026-08-01.").describe("In the server's time zone.");

export const usageQuery = z
  .object({ from: day, to: day, agentId: z.string(), provider: z.string(), modelId: z.string() })
  .partial()
  .extend({ groupBy: groupBy.default("date") });

const bucket = z.object({
  cacheRead: z.number(),
  cacheWrite: z.number(),
  output: z.number(),
  total: z.number(),
  requests: z.int(),
  errors: z.int(),
  cost: z.number().nullable().describe("US dollars. Null if no token has a price."),
  hasUncosted: z.boolean(),
});
export type UsageBucket = z.output<typeof bucket>;

const group = bucket.extend({ key: z.string(), provider: z.string().optional() });
export type UsageGroupRow = z.output<typeof group>;

export const usageResponse = z.object({
  summary: z.object({ today: bucket, last7d: bucket, total: bucket }),
  groupBy,
  groups: z.array(group),
  trend: z
    .array(bucket.extend({ date: z.string() }))
    .describe("The days with usage, of the last 30."),
  byAgent: z.array(bucket.extend({ agentId: z.string() })),
  agentIds: z.array(z.string()),
  models: z.array(modelRef),
});
export type UsageResponse = z.output<typeof usageResponse>;
