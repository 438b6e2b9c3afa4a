import { useNavigate } from "@solidjs/router";
import { onCleanup, type JSX } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { basePath } from "../../app/base-path.ts";
import { useEngine } from "../../client/engine.ts";
import { titleOf } from "../../client/sessions.ts";
import { t } from "../../strings/index.ts";
import { newsOf } from "./news.ts";
import { notifies } from "./permission.ts";

/** Draws nothing. It follows the engine itself, since a hidden tab draws no frames. */
export default function Notifier(): JSX.Element {
  const { client } = useEngine();
  const navigate = useNavigate();
  const known = new Map<string, SessionSummary>();

  function notify(session: SessionSummary, body: string): void {
    const { id } = session;
    const title = titleOf(session);
    // With one tag, several hidden tabs make one notification.
    const options = { body, tag: id, icon: `${basePath}icon-192.png` };
    try {
      const notification = new Notification(title, options);
      notification.addEventListener("click", () => {
        focus();
        navigate(`/chat/${id}`);
        notification.close();
      });
      // One that stays would be replaced by the next without a sound.
      document.addEventListener("visibilitychange", () => notification.close(), { once: true });
    } catch {
      // Phones allow them only from a service worker.
      void navigator.serviceWorker.ready.then((worker) => worker.showNotification(title, options));
    }
  }

  const unsubscribe = client.subscribe({ name: "app" }, (event) => {
    if (event.type === "snapshot") for (const one of event.sessions) known.set(one.id, one);
    if (event.type === "session_deleted") known.delete(event.sessionId);
    if (event.type !== "session") return;
    const { session } = event;
    const news = newsOf(known.get(session.id), session);
    known.set(session.id, session);
    if (!news || !document.hidden || !notifies()) return;
    notify(
      known.get(session.parentId ?? "") ?? session,
      news === "approval" ? t.conversations.marks.needsApproval : t.transcript.outcomes[news],
    );
  });
  onCleanup(unsubscribe);
  return undefined;
}
