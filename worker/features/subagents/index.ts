import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import { formatMarker } from "../../protocol/markers.ts";
import { userMessage } from "../../protocol/messages.ts";
import { oneEach } from "../../protocol/one-each.ts";
import { Family, shortIdOf } from "./family.ts";
import { reportOf } from "./report.ts";
import { subagentTools } from "./tools.ts";

/** As much of an answer as a tool's result would hold. */
const NOTICE_LENGTH = 16_000;

/**
 * Each subagent is a session of its own. A task lasts until its subagents have ended, so one Stop,
 * one budget and one total cover the whole tree.
 */
export function subagents(host: FeatureHost): Feature {
  const { sessions } = host;
  const familyOf = oneEach((session: LiveSession) => new Family(session, sessions, host.files));

  function settleWithParent({ journal }: LiveSession): void {
    const parent = sessions.find(journal.summary.parentId ?? "");
    if (!parent) return;
    familyOf(parent).settle();
    // A failed write is announced by the session.
    parent.record().catch(() => {});
  }

  async function announceEnds(session: LiveSession): Promise<void> {
    for (const { id, description, open } of familyOf(session).members) {
      const child = sessions.find(id);
      if (!open || child?.journal.summary.task) continue;
      const { status, text } = await reportOf(child);
      const fields = { kind: "subagent", id: shortIdOf(id), command: description, status };
      const body = `This notice is from Floe, not the user.\n${text.slice(0, NOTICE_LENGTH)}`;
      session.journal.append(
        { type: "subagent_end", session_id: id },
        userMessage(formatMarker("background_task_done", { fields, body }), "harness"),
      );
    }
  }

  return {
    tools: (session) =>
      session.journal.summary.parentId ? [] : subagentTools(familyOf(session), host),

    async betweenTurns(session, stopped) {
      settleWithParent(session);
      if (!stopped.aborted) await announceEnds(session);
      familyOf(session).settle();
    },

    async beforeEnd(session, stopped) {
      const { members, running } = familyOf(session);
      const open = members.filter((member) => member.open);
      if (open.length === 0) return undefined;
      const isDue = running.length < open.length || familyOf(session).isSteered;
      // Any new record may be a message from the person, who should not have to wait.
      const news = session.journal.nextRecord(stopped);
      await session.record();
      if (!isDue) await Promise.race([news, ...running.map((child) => child.idle)]);
      return "again";
    },

    async windUp(session) {
      const family = familyOf(session);
      await Promise.all(family.running.map((child) => child.stop()));
      family.settle();
    },
    onTaskEnd: settleWithParent,

    async onDelete({ journal }) {
      const children = sessions.all.map((one) => one.journal.summary);
      for (const { id, parentId } of children) {
        if (parentId === journal.summary.id) await sessions.remove(id);
      }
    },
  };
}
