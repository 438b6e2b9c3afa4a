import { z } from "zod";
import { type ApprovalRule, approvalRuleSchema } from "../approval-rules.ts";
import { takes } from "./operation.ts";
import { inProject } from "./place.ts";

const rules = z.array(approvalRuleSchema).max(100).default([]);

export const permissionCommands = {
  /** Removes and adds in one step, and returns all the rules. A session stands for its project. */
  "rules.change": takes(
    inProject.extend({ sessionId: z.string().optional(), add: rules, remove: rules }),
  ).returns<ApprovalRule[]>(),
};

export const permissionQueries = {
  "rules.list": takes(inProject).returns<ApprovalRule[]>(),
};
