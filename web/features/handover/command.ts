import { unwrap } from "../../../worker/protocol/failure.ts";
import { sessionOf, type SlashCommand } from "../../../worker/protocol/slash/command.ts";
import { t } from "../../strings/index.ts";
import { continueOnRunner } from "./open.ts";

export const handoverCommand: SlashCommand = {
  name: "runner",
  aliases: ["handover"],
  summary: t.handover.command,
  async run(_, context) {
    const sessionId = sessionOf(context);
    const sessions = unwrap(await context.client.query("session.list", {}));
    const session = sessions.find(({ id }) => id === sessionId);
    if (session) continueOnRunner(session);
    return undefined;
  },
};
