import type { ProjectView } from "../../../../worker/protocol/client/agents.ts";
import { ADMIN } from "../auth/account.ts";
import { PROJECT, route } from "../route.ts";
import {
  projectCreate,
  projectResponse,
  projectsResponse,
  type ProjectSummary,
  projectUpdate,
} from "../schemas/projects.ts";

function describe({ projectId, name }: ProjectView): ProjectSummary {
  return { projectId, name, role: "owner", ownerUserId: ADMIN };
}

export const projectRoutes = [
  route("listProjects", "GET /api/projects", {
    summary: "List the projects",
    reply: projectsResponse,
    handle: async ({ engine }) => ({
      projects: (await engine.query("project.list", {})).map(describe),
    }),
  }),

  route("createProject", "POST /api/projects", {
    summary: "Create a project",
    body: projectCreate,
    status: 201,
    reply: projectResponse,
    handle: async ({ engine, body: { projectId, name = projectId ?? "" } }) => ({
      project: describe(await engine.submit("project.create", { project: projectId, name })),
    }),
  }),

  route("renameProject", `PATCH ${PROJECT}`, {
    summary: "Rename a project",
    body: projectUpdate,
    reply: projectResponse,
    async handle({ engine, params: { projectId }, body: { name } }) {
      await engine.submit("project.rename", { project: projectId, name });
      return { project: describe({ projectId, name: name.trim() }) };
    },
  }),

  route("deleteProject", `DELETE ${PROJECT}`, {
    summary: "Delete a project, with its agents and sessions",
    handle: ({ engine, params }) => engine.submit("project.delete", { project: params.projectId }),
  }),
];
