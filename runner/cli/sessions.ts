import type { Command } from "commander";
import { FloeError } from "../../worker/protocol/failure.ts";
import type { ModelRef } from "../../worker/protocol/model.ts";
import { isConversation, type SessionSummary } from "../../worker/protocol/summary.ts";
import type { Spending } from "../../worker/protocol/usage.ts";
import { dataRoot } from "../node/data-root.ts";
import { lockedNames } from "../node/lock.ts";
import { readCatalogue } from "../node/traces/catalogue.ts";
import { parseCount, type PlaceFlags, withRootOption } from "./options.ts";
import {
  formatCost,
  formatCount,
  formatTime,
  print,
  printJson,
  printTable,
  remark,
} from "./print.ts";
import { oneLine } from "./printable.ts";
import { type Words, wordsFor } from "./words/index.ts";

const DEFAULT_ROWS = 30;

type Flags = PlaceFlags & { limit?: number; json?: boolean };

/** What `--json` promises of a session; the summary itself is free to change. */
interface Listing
  extends Pick<SessionSummary, "id" | "projectId" | "agentId" | "workspace">, Spending {
  title: string;
  state: keyof Words["sessions"]["states"];
  model: ModelRef;
  createdAt: Date;
  activeAt: Date;
}

export function define(command: Command): void {
  withRootOption(command)
    .option("--project-id <id>", "only this project's")
    .option("--agent-id <id>", "only this agent's")
    .option(
      "-n, --limit <count>",
      `how many; 0 is all (default: ${DEFAULT_ROWS}, or all as JSON)`,
      parseCount,
    )
    .option("--json", "print a JSON array")
    .action(list);
}

export function isAt({ projectId, agentId }: PlaceFlags, session: SessionSummary): boolean {
  return (
    isConversation(session) &&
    session.projectId === (projectId ?? session.projectId) &&
    session.agentId === (agentId ?? session.agentId)
  );
}

/** The end of an id will do, where it fits only one. */
export function sessionNamed(sessions: SessionSummary[], asked: string): SessionSummary {
  const [found, other] = sessions.filter(({ id }) => asked && id.endsWith(asked));
  if (found && !other) return found;
  const count = found ? "More than one session has" : "No session has";
  throw new FloeError("no_session", `${count} the id "${asked}". floe sessions lists them.`);
}

async function list({ json, limit = json ? 0 : DEFAULT_ROWS, ...place }: Flags): Promise<void> {
  const root = dataRoot(place.root);
  const { sessions: words } = await wordsFor(root);
  const { sessions, problems } = await readCatalogue(root);
  for (const problem of problems) remark(oneLine(problem), "yellow");

  const locked = lockedNames(root);
  const all = sessions.filter((session) => isAt(place, session));
  const shown = all.slice(0, limit || undefined).map((one) => listingOf(one, locked.has(one.id)));
  if (json) printJson(shown);
  else if (shown.length === 0) print(words.none);
  else
    printTable(
      words.columns,
      shown.map((listing) => rowOf(listing, words)),
    );
  if (shown.length < all.length) remark(words.older(all.length - shown.length), "dim");
}

function listingOf(session: SessionSummary, isLocked: boolean): Listing {
  const { id, projectId, agentId, workspace, settings, spending } = session;
  return {
    id,
    projectId,
    agentId,
    title: settings.title,
    state: stateOf(session, isLocked),
    workspace,
    model: settings.model,
    createdAt: new Date(session.createdAt),
    activeAt: new Date(session.activeAt),
    ...spending,
  };
}

function rowOf(listing: Listing, words: Words["sessions"]): string[] {
  const { id, activeAt, state, tokens, cost, title } = listing;
  const time = formatTime(activeAt);
  return [id, time, words.states[state], formatCount(tokens.total), formatCost(cost), title];
}

/** A task that is open with nobody holding its lock was ended from outside. */
function stateOf(session: SessionSummary, isLocked: boolean): Listing["state"] {
  if (session.task) return isLocked ? "running" : "interrupted";
  return session.lastOutcome ?? "idle";
}
