import { lazy, type JSX } from "solid-js";
import { FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import {
  type CommandContext,
  countIn,
  sessionOf,
  type SlashCommand,
} from "../../../worker/protocol/slash/command.ts";
import { ENGINE_COMMANDS } from "../../../worker/protocol/slash/engine-commands.ts";
import type { Place } from "../../../worker/protocol/client/files.ts";
import type { Plan } from "../../../worker/protocol/client/composer.ts";
import { t } from "../../strings/index.ts";
import { agentCommand, configCommand, toolsCommand } from "../agents/commands.tsx";
import { captureScreen } from "../attachments/capture.ts";
import { BUNDLE_COMMANDS } from "../bundles/commands.tsx";
import { resumeCommand } from "../conversations/command.ts";
import { correct } from "../corrections/requests.ts";
import { handoverCommand } from "../handover/command.ts";
import { embed } from "../knowledge/command.tsx";
import { mcpCommand } from "../mcp/command.tsx";
import { notes } from "../memory/commands.tsx";
import { openFile } from "../panel/state.ts";
import { SKILL_COMMANDS } from "../skills/commands.ts";

const Help = lazy(() => import("./Help.tsx"));
const History = lazy(() => import("./History.tsx"));
const Plans = lazy(() => import("../plans/Plans.tsx"));

export interface PageContext extends CommandContext {
  /** With the agent's own. */
  commands(): Command[];
  /** Sends a message as if it were typed. */
  send(text: string): Promise<void>;
  navigate(path: string): undefined;
  /** Where the workspace's files are, if it has any yet. */
  place?: Place;
  attach(files: File[]): void;
  pin(skill: string): void;
  show(dialog: (close: () => void) => JSX.Element): undefined;
}

type Command = SlashCommand<PageContext>;

const summaries = t.composer.commands;

const help: Command = {
  name: "help",
  summary: summaries.help,
  run: (_, page) => page.show((close) => <Help commands={page.commands()} onClose={close} />),
};

const newChat: Command = {
  name: "new",
  summary: summaries.new,
  run: (_, page) => page.navigate("/"),
};

const importCommand: Command = {
  name: "import",
  takes: "[URL]",
  summary: t.imports.command,
  run: (url, page) => page.navigate(url ? `/import?${new URLSearchParams({ url })}` : "/import"),
};

const correction = (kind: "undo" | "retry" | "fork"): Command => ({
  name: kind,
  summary: summaries[kind],
  run: (_, page) => void correct({ kind, sessionId: sessionOf(page) }),
});

const history: Command = {
  name: "history",
  takes: "[N]",
  summary: summaries.history,
  run(argument, page) {
    const [sessionId, count] = [sessionOf(page), countIn(argument)];
    page.show((close) => <History sessionId={sessionId} count={count} onClose={close} />);
    return undefined;
  },
};

async function plansOf(page: PageContext): Promise<Plan[]> {
  return unwrap(await page.client.query("plan.list", { sessionId: sessionOf(page) }));
}

const plans: Command = {
  name: "plans",
  aliases: ["plan-list", "plan-read", "plan-edit"],
  takes: "[NAME]",
  summary: summaries.plans,
  choices: async (page) => (await plansOf(page)).map(({ name }) => name),
  async run(argument, page) {
    const all = await plansOf(page);
    const wanted = argument.toLowerCase();
    const plan =
      all.find(({ name }) => name.toLowerCase() === wanted) ??
      all.find(({ name }) => name.toLowerCase().startsWith(wanted));
    const sessionId = sessionOf(page);
    if (!argument)
      page.show((close) => <Plans sessionId={sessionId} plans={all} onClose={close} />);
    else if (plan) openFile(plan.path);
    else throw new FloeError("ENOENT", t.composer.plans.missing(argument));
    return undefined;
  },
};

const screenshot: Command = {
  name: "screenshot",
  summary: summaries.screenshot,
  async run(_, page) {
    page.attach([await captureScreen()]);
    return undefined;
  },
};

/** The menu's order. */
export const COMMANDS: Command[] = [
  help,
  newChat,
  resumeCommand,
  correction("undo"),
  correction("retry"),
  correction("fork"),
  ...ENGINE_COMMANDS,
  agentCommand,
  configCommand,
  toolsCommand,
  mcpCommand,
  history,
  ...BUNDLE_COMMANDS,
  handoverCommand,
  plans,
  ...SKILL_COMMANDS,
  notes,
  embed,
  screenshot,
  importCommand,
];
