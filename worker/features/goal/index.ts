import { storeUploads } from "../../compose/index.ts";
import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import type { HistoryEntry } from "../../loop/context.ts";
import type { Entry } from "../../loop/journal.ts";
import type { Ending } from "../../loop/loop.ts";
import { thinkingAt } from "../../protocol/events.ts";
import { FloeError } from "../../protocol/failure.ts";
import { type Goal, type GoalOutcome, MAX_GOAL_ROUNDS, tokensUsed } from "../../protocol/goal.ts";
import { formatMarker, parseMarkers } from "../../protocol/markers.ts";
import { userMessage } from "../../protocol/messages.ts";
import { goalPath, readStatus, writeGoalFile } from "./goal-file.ts";
import roundPrompt from "./round.md?raw";
import wrapUpPrompt from "./wrap-up.md?raw";

/** Replies in the wrap-up round, so that it cannot become the rest of the work. */
const WRAP_UP_TURNS = 5;
const BUDGET_SPENT: Ending = { outcome: "capped", cap: "goal_budget" };

type Terms = Pick<Goal, "objective" | "budget" | "rounds">;

/** One task that is given the objective again, round after round, until the goal has an outcome. */
export function goal({ sessions }: FeatureHost): Feature {
  return {
    commands: {
      async "goal.start"(
        { sessionId, objective: text, budget, uploads, thinking_level },
        commandId,
      ) {
        const session = sessions.get(sessionId);
        if (session.journal.summary.lastCommandId === commandId) return;
        await session.closeAbandoned();
        if (session.journal.summary.task)
          throw new FloeError("busy", "Stop the running task before you set a goal.");
        // Files go by their paths, since each round states the objective again.
        const objective = await storeUploads(session, { text, uploads });
        await session.begin(commandId, [
          ...thinkingAt(thinking_level),
          { type: "goal_begin", objective, budget },
          ...roundOf(session, { objective, budget, rounds: 0 }, 0),
        ]);
      },

      async "goal.end"({ sessionId }) {
        const session = sessions.get(sessionId);
        finish(session, "aborted");
        await session.record();
      },
    },

    judge(session, _call, { file }) {
      const isOwn = openGoal(session) && file === goalPath(session.runtime);
      return Promise.resolve(isOwn ? { allowed: true } : {});
    },

    // Here, and not in the command, since a retry or an edit begins a goal too.
    async betweenTurns(session) {
      const { task, spending } = session.journal.summary;
      const open = openGoal(session);
      if (open?.rounds === 1 && task?.turns === 0 && tokensUsed(open, spending) === 0)
        await writeGoalFile(session.runtime, open.objective);
    },

    async beforeRequest(session, history) {
      const { parentId, task } = session.journal.summary;
      const parent = parentId === undefined ? undefined : sessions.find(parentId);
      if (parent) return isSpent(parent) ? BUDGET_SPENT : undefined;

      const open = openGoal(session);
      if (!open) return undefined;
      const { wrapUpAt = Infinity } = open;
      if ((task?.turns ?? 0) >= wrapUpAt + WRAP_UP_TURNS) return endRound(session);
      if (isSpent(session) && open.wrapUpAt === undefined) nextRound(session);
      else if (!history.some(statesGoal)) restate(session, open);
      return undefined;
    },

    async beforeEnd(session) {
      if (!openGoal(session)) return undefined;
      return (await endRound(session)) ?? "again";
    },

    windUp(session, { outcome }) {
      if (outcome === "aborted") finish(session, "aborted");
    },
  };
}

/** Ends the goal and gives the task's ending, or starts the next round. */
async function endRound(session: LiveSession): Promise<Ending | undefined> {
  const status = await readStatus(session.runtime);
  const { wrapUpAt, rounds = 0 } = openGoal(session) ?? {};
  if (status !== "active") {
    finish(session, status);
    return status === "complete" ? { outcome: "completed" } : { outcome: "blocked" };
  }
  if (wrapUpAt !== undefined || rounds >= MAX_GOAL_ROUNDS) {
    finish(session, "budget_limited");
    return wrapUpAt === undefined ? { outcome: "capped", cap: "goal_rounds" } : BUDGET_SPENT;
  }
  nextRound(session);
  return undefined;
}

function nextRound(session: LiveSession): void {
  const { journal } = session;
  const open = openGoal(session);
  if (open) journal.append(...roundOf(session, open, tokensUsed(open, journal.summary.spending)));
}

/** After a compaction: a summary may bend the objective, or leave out how to end the goal. */
function restate(session: LiveSession, open: Goal): void {
  const { journal } = session;
  const text = statement(session, open, tokensUsed(open, journal.summary.spending));
  journal.append(userMessage(text, "harness"));
}

function statesGoal({ role, parts: [part] }: HistoryEntry): boolean {
  if (role !== "user" || part?.type !== "text") return false;
  return parseMarkers(part.text).markers.some(({ tag }) => tag === "goal");
}

function roundOf(session: LiveSession, terms: Terms, used: number): Entry[] {
  const text = statement(session, { ...terms, rounds: terms.rounds + 1 }, used);
  return [
    { type: "goal_round", ...(used >= (terms.budget ?? Infinity) && { wrap_up: true }) },
    userMessage(text, terms.rounds === 0 ? undefined : "harness"),
  ];
}

function statement(
  { runtime }: LiveSession,
  { objective, budget, rounds }: Terms,
  used: number,
): string {
  const isLast = used >= (budget ?? Infinity);
  const fields = {
    round: rounds,
    goal_file: goalPath(runtime),
    budget: budget === undefined ? "none" : `${used} of ${budget} tokens used`,
  };
  const block = formatMarker("goal", {
    fields,
    body: (isLast ? wrapUpPrompt : roundPrompt).trim(),
  });
  return `${block}\n\n${objective}`;
}

function finish(session: LiveSession, outcome: GoalOutcome): void {
  const { journal } = session;
  const open = openGoal(session);
  if (!open) return;
  const tokens_used = tokensUsed(open, journal.summary.spending);
  journal.append({ type: "goal_finished", outcome, rounds: open.rounds, tokens_used });
}

function openGoal({ journal: { summary } }: LiveSession): Goal | undefined {
  return summary.goal?.finished ? undefined : summary.goal;
}

function isSpent(session: LiveSession): boolean {
  const open = openGoal(session);
  const { spending } = session.journal.summary;
  return open !== undefined && tokensUsed(open, spending) >= (open.budget ?? Infinity);
}
