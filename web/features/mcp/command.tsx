import { lazy } from "solid-js";
import { FloeError } from "../../../worker/protocol/failure.ts";
import type { SlashCommand } from "../../../worker/protocol/slash/command.ts";
import { DEFAULT_AGENT } from "../../../worker/protocol/summary.ts";
import { project } from "../../client/project.ts";
import { t } from "../../strings/index.ts";
import { agentHref } from "../agents/address.ts";
import type { PageContext } from "../commands/list.tsx";

const McpSheet = lazy(() => import("./McpSheet.tsx"));

export const mcpCommand: SlashCommand<PageContext> = {
  name: "mcp",
  takes: "[tools|edit]",
  summary: t.mcp.command,
  choices: () => ["tools", "edit"],
  run(argument, page) {
    const agent = { projectId: project(), agentId: page.agentId ?? DEFAULT_AGENT };
    if (argument === "edit") page.navigate(agentHref(agent.agentId, "mcp"));
    else if (argument && argument !== "tools") throw new FloeError("bad_input", t.mcp.usage);
    else
      page.show((close) => (
        <McpSheet agent={agent} showsTools={argument === "tools"} onClose={close} />
      ));
    return undefined;
  },
};
