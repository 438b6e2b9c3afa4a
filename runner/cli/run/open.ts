import { existsSync } from "node:fs";
import { join } from "node:path";
import { agentStateDirectory } from "../../../worker/index.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import type { ApprovalMode, ThinkingLevel } from "../../../worker/protocol/settings.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { Conversation } from "../../node/conversation.ts";
import { type LocalEngine, type Place, placeOf } from "../../node/engine.ts";
import {
  createConversation,
  resumeConversation,
  resumeInHolder,
} from "../../node/open-conversation.ts";
import { attachToHolder } from "../../node/resident/attach.ts";
import { readCatalogue } from "../../node/traces/catalogue.ts";
import type { PlaceFlags } from "../options.ts";
import { remark } from "../print.ts";
import { oneLine } from "../printable.ts";
import { isAt } from "../sessions.ts";
import type { Words } from "../words/index.ts";

export interface SessionFlags extends PlaceFlags {
  workspace?: string;
  provider?: string;
  modelId?: string;
  approve?: ApprovalMode;
  thinking?: ThinkingLevel;
  /** `true` is the session that was last used. */
  resume?: string | true;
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
    return withHolder(place, (holder) => createConversation(place, fresh, {}, holder));
  }
  const found = await findSession(place.root, flags, flags.resume);
  const { id, lastCommandId } = found;
  // To run this in the folder where an imported session once worked is to choose that folder.
  if (found.hasForeignPrompt && found.imported?.workspace === process.cwd()) {
    choices.workspace ??= process.cwd();
  }
  // A session in which Floe has run no task, such as PenguinHarness's, has no mode to keep.
  if (lastCommandId === undefined) choices.approvalMode ??= "allow-all";
  const { root } = place;
  // Its folder is recorded before any engine opens it, and a holder lets go of what is idle.
  const settles = found.hasForeignPrompt !== undefined && choices.workspace !== undefined;
  const { conversation, tornLines } = settles
    ? await resumeConversation(root, id, choices)
    : await withHolder({ root, projectId: found.projectId, agentId: found.agentId }, (holder) =>
        holder ? resumeInHolder(holder, root, id, choices) : resumeConversation(root, id, choices),
      );
  for (const line of tornLines) remark(oneLine(words.tornLine(line)), "yellow");
  return conversation;
}

async function withHolder<Value>(
  place: Place,
  open: (holder?: LocalEngine) => Promise<Value>,
): Promise<Value> {
  const holder = await attachToHolder(place);
  return open(holder).catch(async (thrown: unknown) => {
    await holder?.close();
    throw thrown;
  });
}

/** The end of an id will do, where it fits only one. */
export async function findSession(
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
  const [found, ...others] = here.filter(({ id }) => id.endsWith(asked));
  if (found && asked && others.length === 0) return found;
  const problem = problems.find((one) => one.includes(`${asked} cannot be read`));
  if (problem) throw new FloeError("bad_trace", problem);
  const count = found ? "More than one session has" : "No session has";
  throw new FloeError("no_session", `${count} the id "${asked}". floe sessions lists them.`);
}
