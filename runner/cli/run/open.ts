import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { agentStateDirectory } from "../../../worker/index.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import {
  APPROVAL_MODES,
  type ApprovalMode,
  THINKING_LEVELS,
  type ThinkingLevel,
} from "../../../worker/protocol/settings.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { Conversation } from "../../node/conversation.ts";
import { type LocalEngine, type Place, placeOf } from "../../node/engine.ts";
import {
  createConversation,
  resumeConversation,
  resumeInHolder,
  settleSession,
} from "../../node/open-conversation.ts";
import { attachToHolder } from "../../node/resident/attach.ts";
import { readCatalogue } from "../../node/traces/catalogue.ts";
import { type PlaceFlags, withAgentOptions } from "../options.ts";
import { remark } from "../print.ts";
import { oneLine } from "../printable.ts";
import { isAt, sessionNamed } from "../sessions.ts";
import type { Words } from "../words/index.ts";

export interface SessionFlags extends PlaceFlags {
  workspace?: string;
  provider?: string;
  modelId?: string;
  approve?: ApprovalMode;
  thinking?: ThinkingLevel;
  confine?: boolean;
  /** `true` is the session that was last used. */
  resume?: string | true;
}

export function withSessionOptions(command: Command, defaultApproval: string): Command {
  command
    .option("--resume [id]", "go on with a session (default: the one last used)")
    .option(
      "--goal [budget]",
      "go on until the task is complete, within a token budget such as 500k",
    )
    .option("--workspace <dir>", "the folder to work in (default: the current one)")
    .option("--confine", "keep commands and file tools inside the workspace, with bubblewrap")
    .option("--provider <name>", "the model's provider")
    .option("--model-id <id>", "the model (default: the project's default)")
    .addOption(
      new Option("--approve <mode>", `which calls run unasked; ${defaultApproval}`).choices(
        APPROVAL_MODES,
      ),
    )
    .addOption(
      new Option("--thinking <level>", "how hard the model thinks").choices(THINKING_LEVELS),
    );
  return withAgentOptions(command);
}

export async function openSession(flags: SessionFlags, words: Words["run"]): Promise<Conversation> {
  const place = placeOf(flags);
  const choices = { ...flags, approvalMode: flags.approve, thinkingLevel: flags.thinking };
  if (flags.resume === undefined) {
    const { workspace = process.cwd(), approve = "allow-all" } = flags;
    // A typo would otherwise run without the instructions and hooks that were meant.
    if (flags.agentId && !existsSync(join(place.root, agentStateDirectory(place))))
      remark(words.newAgent(flags.agentId), "yellow");
    const fresh = { ...choices, workspace, approvalMode: approve };
    return withHolder(place, flags, (holder) => createConversation(place, fresh, {}, holder));
  }
  const { root } = place;
  const found = await findSettled(root, flags, flags.resume);
  const { id, lastCommandId, projectId, agentId } = found;
  // A session in which Floe has run no task, such as PenguinHarness's, has no mode to keep.
  if (lastCommandId === undefined) choices.approvalMode ??= "allow-all";
  const { conversation, tornLines } = await withHolder(
    { root, projectId, agentId },
    { confine: flags.confine || found.settings.confined },
    (holder) =>
      holder ? resumeInHolder(holder, root, id, choices) : resumeConversation(root, id, choices),
  );
  for (const line of tornLines) remark(oneLine(words.tornLine(line)), "yellow");
  return conversation;
}

async function withHolder<Value>(
  place: Place,
  { confine }: SessionFlags,
  open: (holder?: LocalEngine) => Promise<Value>,
): Promise<Value> {
  const holder = confine ? undefined : await attachToHolder(place);
  return open(holder).catch(async (thrown: unknown) => {
    await holder?.close();
    throw thrown;
  });
}

/** The session to resume. One that was imported takes the folder that is chosen for it. */
export async function findSettled(
  root: string,
  flags: SessionFlags,
  asked: string | true,
): Promise<SessionSummary> {
  const found = await findSession(root, flags, asked);
  // To run this in the folder where it once worked is to choose that folder.
  const isBack = found.imported?.workspace === process.cwd();
  const workspace = flags.workspace ?? (isBack ? process.cwd() : undefined);
  return found.hasForeignPrompt && workspace ? settleSession(root, found.id, workspace) : found;
}

async function findSession(
  root: string,
  place: PlaceFlags,
  asked: string | true,
): Promise<SessionSummary> {
  const { sessions, problems } = await readCatalogue(root);
  const here = sessions.filter((session) => isAt(place, session));
  if (asked === true) {
    const touchedAt = ({ activeAt, imported }: SessionSummary): number =>
      Math.max(activeAt, imported?.at ?? 0);
    const [last] = here.toSorted((a, b) => touchedAt(b) - touchedAt(a));
    if (last) return last;
    throw new FloeError("no_session", `There is no session to resume in ${root}.`);
  }
  const problem = asked && problems.find((one) => one.includes(`${asked} cannot be read`));
  if (problem) throw new FloeError("bad_trace", problem);
  return sessionNamed(here, asked);
}
