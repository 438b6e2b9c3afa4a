import { z } from "zod";

export const RULE_KINDS = ["command", "write", "read", "tool", "host"] as const;

/** Lets calls through without a question. The pattern is tried on a command, a path, a name or a host. */
export const approvalRuleSchema = z.object({
  kind: z.enum(RULE_KINDS, `expected one of ${RULE_KINDS.join(", ")}`),
  pattern: z
    .string("expected a pattern in quotes")
    .trim()
    .min(1, "expected a pattern")
    .max(2000, "expected at most 2,000 characters"),
  /** Trust in a sandbox says nothing about a real machine. Absent, the rule holds everywhere. */
  runtime: z.string().optional(),
});
export type ApprovalRule = z.output<typeof approvalRuleSchema>;

export function isSameRule(a: ApprovalRule, b: ApprovalRule): boolean {
  return a.kind === b.kind && a.pattern === b.pattern && a.runtime === b.runtime;
}
