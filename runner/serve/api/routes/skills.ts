import type { Skill } from "../../../../worker/protocol/client/skills.ts";
import { notFound } from "../errors.ts";
import { AGENT, route } from "../route.ts";
import { type AgentSkillsResponse, skillInstall, skillsResponse } from "../schemas/agent-state.ts";

/** Parsing drops the fields that are the app's own. */
function describe(skills: Skill[]): AgentSkillsResponse {
  return skillsResponse.parse({ skills });
}

export const skillRoutes = [
  route("listSkillLibrary", "GET /api/skills", {
    summary: "List the built-in library",
    reply: skillsResponse,
    handle: async ({ engine }) => describe(await engine.query("skill.library", {})),
  }),

  route("listSkills", `GET ${AGENT}/skills`, {
    summary: "List the agent's skills",
    reply: skillsResponse,
    handle: async ({ engine, params: agent }) =>
      describe((await engine.query("skill.list", { agent })).skills),
  }),

  route("installSkills", `POST ${AGENT}/skills`, {
    summary: "Install skills from the library, over any of the same name",
    body: skillInstall,
    status: 201,
    reply: skillsResponse,
    async handle({ engine, params: agent, body }) {
      const source = { library: body.names };
      await engine.submit("skill.install", { agent, source, replace: true });
      return describe((await engine.query("skill.list", { agent })).skills);
    },
  }),

  route("uninstallSkill", `DELETE ${AGENT}/skills/:name`, {
    summary: "Uninstall a skill",
    async handle({ engine, params: { name, ...agent } }) {
      if (!(await engine.submit("skill.uninstall", { agent, name }))) throw notFound("skill", name);
    },
  }),
];
