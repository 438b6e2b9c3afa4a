import { FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import type { SlashCommand } from "../../../worker/protocol/slash/command.ts";
import { isConversation, type SessionSummary } from "../../../worker/protocol/summary.ts";
import { project } from "../../client/project.ts";
import { t } from "../../strings/index.ts";
import type { PageContext } from "../commands/list.tsx";

/** The project's other conversations, the latest first. */
async function othersOf({ client, sessionId }: PageContext): Promise<SessionSummary[]> {
  return unwrap(await client.query("session.list", {}))
    .filter((one) => isConversation(one) && one.projectId === project() && one.id !== sessionId)
    .sort((a, b) => b.activeAt - a.activeAt);
}

export const resumeCommand: SlashCommand<PageContext> = {
  name: "resume",
  aliases: ["sessions"],
  takes: "[NAME]",
  summary: t.composer.commands.resume,
  async choices(page) {
    const titles = (await othersOf(page)).map(({ settings }) => settings.title);
    return [...new Set(titles.filter(Boolean))];
  },
  async run(argument, page) {
    const wanted = argument.toLowerCase();
    const others = await othersOf(page);
    const titleOf = ({ settings }: SessionSummary): string => settings.title.toLowerCase();
    const found =
      others.find((one) => wanted && titleOf(one) === wanted) ??
      others.find((one) => titleOf(one).includes(wanted));
    if (!found) throw new FloeError("no_session", t.composer.noConversation);
    page.navigate(`/chat/${found.id}`);
    return undefined;
  },
};
