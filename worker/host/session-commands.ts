import { composeMessage, storeUploads } from "../compose/index.ts";
import type { NewSession } from "../feature.ts";
import { Context } from "../loop/context.ts";
import type { Entry } from "../loop/journal.ts";
import type { Handlers } from "../protocol/client/operation.ts";
import type { sessionCommands } from "../protocol/client/sessions.ts";
import type { Upload } from "../protocol/attachments.ts";
import { thinkingAt } from "../protocol/events.ts";
import { FloeError } from "../protocol/failure.ts";
import { userMessage } from "../protocol/messages.ts";
import { chosenAgent } from "../state/agent.ts";
import type { AgentRef } from "../state/layout.ts";
import type { Services } from "./services.ts";
import type { Session } from "./session.ts";
import { given } from "./settings.ts";
import type { Sessions } from "./sessions.ts";
import { ensureModel } from "./take-over.ts";

export function createSessionCommands(
  sessions: Sessions,
  services: Services,
): Handlers<typeof sessionCommands> {
  const { models } = services;

  /** Refuses before anything is appended, so that the person keeps their draft. */
  async function makeReady(session: Session): Promise<void> {
    session.journal.requireWriter();
    await ensureModel(services, session);
    if (session.writeFailure) await session.journal.save();
    await session.closeAbandoned();
  }

  /** For a command that writes nothing itself, and on a copy would seem to have worked. */
  function own(sessionId: string): Session {
    const session = sessions.get(sessionId);
    session.journal.requireWriter();
    return session;
  }

  async function begin(session: Session, commandId: string, entries: Entry[]): Promise<void> {
    await makeReady(session);
    await session.begin(commandId, entries);
  }

  async function compose(
    session: Session,
    message: { text: string; uploads?: Upload[] },
  ): Promise<Entry[]> {
    return composeMessage(services, session, await storeUploads(session, message));
  }

  async function create(choices: NewSession & Partial<AgentRef>): Promise<Session> {
    const { projectId, agentId, ...rest } = choices;
    return sessions.create({ ...rest, agent: await chosenAgent(services, { projectId, agentId }) });
  }

  return {
    async "session.create"(choices) {
      const session = await create(choices);
      await session.record();
      return session.published;
    },

    async "session.start"({ text, uploads, ...choices }, commandId) {
      const started = sessions.all.find((one) => one.published.lastCommandId === commandId);
      if (started) return started.published;

      const session = await create(choices);
      await session.begin(commandId, await compose(session, { text, uploads }));
      return session.published;
    },

    async "session.send"({ sessionId, thinking_level, ...message }, commandId) {
      const session = sessions.get(sessionId);
      if (session.journal.summary.lastCommandId === commandId) return;
      // No file is stored for a message that is refused.
      await makeReady(session);
      session.requireIdle();
      const parts = await compose(session, message);
      await session.begin(commandId, [...thinkingAt(thinking_level), ...parts]);
    },

    async "session.continue"({ sessionId }, commandId) {
      const session = sessions.get(sessionId);
      if (session.isAbandoned) {
        session.recover(true);
        return;
      }
      // A PenguinHarness trace has no outcome; without a message, its last calls would run again.
      const { lastOutcome = "completed", unfinishedCompaction } = session.published;
      if (unfinishedCompaction) return begin(session, commandId, [unfinishedCompaction]);
      // After the other outcomes the model's turn has come already, and needs no nudge.
      const nudges = !["failed", "max_turns", "interrupted"].includes(lastOutcome);
      await begin(session, commandId, nudges ? [userMessage("Continue.", "harness")] : []);
    },

    async "session.compact"({ sessionId, mode = "summarize", exchanges }, commandId) {
      const session = sessions.get(sessionId);
      const { segmentStart, length, lastCommandId } = session.journal.summary;
      if (lastCommandId === commandId) return;
      const context = new Context();
      for (const record of await session.journal.read(segmentStart, length)) context.apply(record);
      if (context.history.length === 0) {
        throw new FloeError(
          "empty_context",
          "The model's context is empty: there is nothing to drop.",
        );
      }
      const size = { context: context.tokens, turns: context.replies };
      const isPart = exchanges !== undefined && exchanges < context.exchangeStarts.length;
      await begin(session, commandId, [
        { type: "compaction_begin", reason: "manual", mode, ...size, ...(isPart && { exchanges }) },
      ]);
    },

    "session.stop": ({ sessionId }) => own(sessionId).stop(),

    "session.retryNow": ({ sessionId }) => own(sessionId).controls?.retryNow(),

    "session.approve": ({ sessionId, toolCallId, decision, reason }) =>
      own(sessionId).answer(toolCallId, {
        decision,
        ...(reason?.trim() && { reason: reason.trim() }),
      }),

    async "session.update"({ sessionId, ...changes }) {
      const session = sessions.get(sessionId);
      const { title, pinned, archived, ...others } = changes;
      const keeper = services.features.find((feature) => "onWish" in feature);
      if (!session.isHere && keeper && Object.keys(given(others)).length === 0) {
        return keeper.onWish?.(session, given({ title, pinned, archived }));
      }
      if (changes.model) await models.open(changes.model, session.published.projectId);
      await session.record({ type: "session_update", ...given(changes) });
      const { approval_mode } = changes;
      if (!approval_mode) return;
      session.controls?.reconsider(approval_mode);
      for (const child of sessions.childrenOf(sessionId)) {
        await child.record({ type: "session_update", approval_mode });
        child.controls?.reconsider(approval_mode);
      }
    },

    "session.delete": ({ sessionId }) => sessions.remove(sessionId),

    "storage.retry": () => sessions.saveAgain(),
  };
}
