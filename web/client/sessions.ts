import { batch, createMemo, createSignal, type Accessor } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import type { AppEvent } from "../../worker/protocol/client/index.ts";
import { isConversation, type SessionSummary } from "../../worker/protocol/summary.ts";
import { t } from "../strings/index.ts";
import { project } from "./project.ts";

export interface Sessions {
  /** False until the engine has sent its list. */
  loaded: Accessor<boolean>;
  /** The most recently active first, without subagents. Each keeps its identity as it changes. */
  all: Accessor<SessionSummary[]>;
  /** Those of the project that this tab shows. */
  shown: Accessor<SessionSummary[]>;
  /** Of those, the ones that the sidebar lists: a benchmark's runs would flood it. */
  conversations: Accessor<SessionSummary[]>;
  get(id: string): SessionSummary | undefined;
  /** Whether this command brought some session its latest task or queued message. */
  hasAccepted: (commandId: string) => boolean;
  apply(event: AppEvent): void;
}

export function createSessions(): Sessions {
  const [byId, setById] = createStore<Record<string, SessionSummary | undefined>>({});
  const [loaded, setLoaded] = createSignal(false);
  const all = createMemo(() =>
    Object.values(byId)
      .filter((session) => session !== undefined)
      .filter((session) => !session.parentId)
      .sort((a, b) => b.activeAt - a.activeAt),
  );
  const shown = createMemo(() => all().filter(({ projectId }) => projectId === project()));
  const conversations = createMemo(() => shown().filter(isConversation));

  function apply(event: AppEvent): void {
    if (event.type === "snapshot") {
      setById(reconcile(Object.fromEntries(event.sessions.map((one) => [one.id, one]))));
      setLoaded(true);
    } else if (event.type === "session") {
      // The answer to a command can arrive after later news of the same session.
      const { session } = event;
      if (session.length >= (byId[session.id]?.length ?? 0))
        setById(session.id, reconcile(session));
    } else if (event.type === "session_deleted") {
      setById(event.sessionId, undefined);
    }
  }

  return {
    loaded,
    all,
    shown,
    conversations,
    get: (id) => byId[id],
    hasAccepted: (id) => all().some((one) => one.lastCommandId === id || one.lastQueuedId === id),
    apply: (event) => batch(() => apply(event)),
  };
}

export function titleOf(session: SessionSummary): string {
  return session.settings.title || t.conversations.untitled;
}

/** A conversation that is not on this device is known by its id. */
export function titleById(sessions: Sessions, id: string): string {
  const session = sessions.get(id);
  return session ? titleOf(session) : id;
}
