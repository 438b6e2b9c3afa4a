import GitBranch from "lucide-solid/icons/git-branch";
import MonitorSmartphone from "lucide-solid/icons/monitor-smartphone";
import { createSignal, lazy, Show, Suspense, type JSX } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { Draft } from "../../client/drafts.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Spinner } from "../../ui/Spinner.tsx";
import styles from "./Elsewhere.module.css";
import { isOutOfReach, useHome } from "./home.ts";
import { detailOf, headlineOf } from "./wording.ts";

const ForkDialog = lazy(() => import("./ForkDialog.tsx"));

interface HomeBarProps {
  session: SessionSummary;
  draft: Draft;
  /** More buttons, beside the home's name. */
  actions?: JSX.Element;
}

/** Says which device a conversation runs on, and what this one can do about it. */
export function HomeBar(props: HomeBarProps): JSX.Element {
  const say = t.elsewhere;
  const home = useHome(() => props.session.id);
  const [isForking, setForking] = createSignal(false);
  const isMoving = (): boolean => props.session.home?.arriving === true;
  const isCutOff = (): boolean => isOutOfReach(home());
  const isPending = (): boolean => !isCutOff() && (isMoving() || home()?.state === "connecting");

  return (
    <Show when={home()}>
      {(known) => (
        <section
          class={styles.bar}
          aria-label={say.label}
          data-tone={isCutOff() ? "warning" : isPending() ? undefined : "success"}
        >
          <Show when={isPending()} fallback={<MonitorSmartphone />}>
            <Spinner />
          </Show>
          <div class={styles.content}>
            <p role="status">
              <b>{headlineOf(known(), props.session)}</b> {detailOf(known())}
            </p>
            <Show when={isCutOff() || (!isPending() && !known().rights.includes("chat"))}>
              <Button size="sm" icon={GitBranch} onClick={() => setForking(true)}>
                {say.fork.offer}
              </Button>
            </Show>
            {props.actions}
          </div>
          <Show when={isForking()}>
            <Suspense>
              <ForkDialog
                session={props.session}
                draft={props.draft}
                home={known().name}
                onClose={() => setForking(false)}
              />
            </Suspense>
          </Show>
        </section>
      )}
    </Show>
  );
}
