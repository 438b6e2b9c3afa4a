import RefreshCw from "lucide-solid/icons/refresh-cw";
import { createEffect, createMemo, createSignal, onMount, Show, type JSX } from "solid-js";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { installed } from "./install.ts";
import { isSafeToReload } from "./reload.ts";
import {
  activateUpdate,
  outdated,
  registerServiceWorker,
  waitingUpdate,
} from "./service-worker.ts";
import { requestPersistence, requestPersistenceOnce } from "./storage.ts";
import styles from "./Upkeep.module.css";

/**
 * Keeps the app available offline and up to date, and asks the browser to keep its data.
 * Mount it after the first screen, since it starts the download of everything else.
 */
export function Upkeep(): JSX.Element {
  const { client, sessions } = useEngine();
  // The list is the engine's, so it also holds the tasks that other tabs started.
  const idle = createMemo(() => isSafeToReload(sessions.all()));
  const [postponed, setPostponed] = createSignal<ServiceWorker>();
  const offered = (): boolean => waitingUpdate() !== undefined && waitingUpdate() !== postponed();

  onMount(() => void registerServiceWorker());
  if (window.showDirectoryPicker) {
    // It lasts as long as the page. If it cannot be loaded, the next visit makes up for it.
    import("../workspaces/folder-links.ts")
      .then(({ forgetDeadLinks }) => forgetDeadLinks(client))
      .catch(() => {});
  }

  // Tabs share one engine, so they all move to the new version together.
  createEffect(() => {
    if (outdated() && idle()) location.reload();
  });

  const hasConversations = createMemo(() => sessions.all().length > 0);
  createEffect(() => {
    if (!hasConversations()) return;
    // Browsers that refused a mere site agree, without a question, for an installed app.
    if (installed()) void requestPersistence();
    else requestPersistenceOnce();
  });

  return (
    <Show when={offered() && idle()}>
      <div class={styles.update}>
        <Callout
          icon={RefreshCw}
          title={t.pwa.update.title}
          actions={
            <>
              <Button size="sm" variant="ghost" onClick={() => setPostponed(waitingUpdate())}>
                {t.pwa.update.later}
              </Button>
              <Button size="sm" variant="primary" onClick={activateUpdate}>
                {t.pwa.update.now}
              </Button>
            </>
          }
        >
          {t.pwa.update.text}
        </Callout>
      </div>
    </Show>
  );
}
