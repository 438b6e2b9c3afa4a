import { z } from "zod";
import { agentRef } from "./agents.ts";
import { bytes } from "./fields.ts";
import { takes } from "./operation.ts";
import { inProject } from "./place.ts";

export const SKILL_LIMITS = { bytes: 50_000_000, entries: 5000 };

/** `agent`, else the session's, else `agentId` in the project, else the one that new sessions get. */
export const ofAgentOrSession = inProject.extend({
  agent: agentRef.optional(),
  sessionId: z.string().optional(),
  agentId: agentRef.shape.agentId.optional(),
});
export type AgentOrSession = z.infer<typeof ofAgentOrSession>;

/** A file that the person chose. `path` is relative, with `/` between names. */
export const broughtFile = z.object({
  path: z.string().min(1).max(2048),
  bytes,
  mode: z.int().optional(),
});
export type BroughtFile = z.infer<typeof broughtFile>;

const source = z.union([
  z.object({ library: z.array(z.string()).min(1) }),
  z.object({ url: z.string().trim().min(1, "The address is empty.").max(2048) }),
  /** Markdown files, archives, or all the files of a folder. */
  z.object({ files: z.array(broughtFile).min(1, "There are no files to install.") }),
]);
export type SkillSource = z.infer<typeof source>;

/** Where a SKILL.md departs from the Agent Skills format. It loads all the same. */
export type SkillWarning =
  | "invalid-yaml"
  | "name-missing-use-directory"
  | "name-characters"
  | "name-differs-from-directory"
  | "description-too-long";

export interface Skill {
  /** Its folder's name, by which it is listed and pinned. */
  name: string;
  /** The name in its front matter. */
  title: string;
  description: string;
  shortDescription?: string;
  shortDescriptionZh?: string;
  version: number;
  updated?: string;
  /** It stays out of the index. */
  pinnedOnly: boolean;
  warnings: SkillWarning[];
  /** Its SKILL.md: as a session's tools name it, or else relative to the agent's folder. */
  path: string;
  source: "agent" | "workspace" | "library";
  /** The text of its icon.svg, which is not to be trusted. */
  icon?: string;
}

export interface SkillText {
  text: string;
  /** Without the front matter. */
  body: string;
  /** Whether the library has another text under this name. */
  isRestorable: boolean;
}

export interface SkippedSkill {
  path: string;
  reason: string;
}

export interface SkillList {
  skills: Skill[];
  skipped: SkippedSkill[];
}

export interface Installation {
  installed: string[];
  /** These were there already with other contents, and were left as they are. */
  kept: string[];
  skipped: SkippedSkill[];
}

const named = ofAgentOrSession.extend({ name: z.string() });

export const skillCommands = {
  /** Fails with `bad_skill` if the source holds no skill that loads. */
  "skill.install": takes(
    ofAgentOrSession.extend({ source, replace: z.boolean().default(false) }),
  ).returns<Installation>(),
  /** Removes its folder, and says whether there was one. */
  "skill.uninstall": takes(named).returns<boolean>(),
  /** Replaces an installed SKILL.md. Fails with `conflict` unless that still reads `before`. */
  "skill.save": takes(named.extend({ text: z.string(), before: z.string() })).returns(),
};

export const skillQueries = {
  /** With a session or a workspace of the data root, it includes the workspace's own. */
  "skill.list": takes(
    ofAgentOrSession.extend({ workspace: z.string().optional() }),
  ).returns<SkillList>(),
  "skill.library": takes(z.object({})).returns<Skill[]>(),
  /** The text of the installed SKILL.md, or else of the library's. */
  "skill.text": takes(named).returns<SkillText>(),
};
