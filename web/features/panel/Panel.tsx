import X from "lucide-solid/icons/x";
import {
  createEffect,
  createMemo,
  createSignal,
  ErrorBoundary,
  For,
  lazy,
  on,
  Show,
  Suspense,
  untrack,
  type JSX,
} from "solid-js";
import { toFailure } from "../../../worker/protocol/failure.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { t } from "../../strings/index.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { readPreference, writePreference } from "../../ui/preference.ts";
import { Loading } from "../../ui/Spinner.tsx";
import { useHome, useObjections } from "../elsewhere/home.ts";
import styles from "./Panel.module.css";
import { clampShare, Resizer, SHARE } from "./Resizer.tsx";
import { chosenTab, closePanel, coversPage, isOpen, openPanel } from "./state.ts";
import { tabs, type Tab, type TabProps } from "./tabs.ts";

interface PanelProps {
  session: SessionSummary;
  /** What the conversation says of the tabs' trouble, for when the panel covers it. */
  note: JSX.Element;
}

/** Stands beside the conversation. Closing only hides it, so a terminal or an edit lives on. */
export function Panel(props: PanelProps): JSX.Element {
  const [share, setShare] = createSignal(
    clampShare(Number(readPreference("panel.share")) || SHARE.usual),
  );
  const current = (): Tab | undefined => tabs.find(({ id }) => id === chosenTab()) ?? tabs[0];
  let tabList: HTMLElement | undefined;

  const focusTab = (): void => tabList?.querySelector<HTMLElement>("[tabindex='0']")?.focus();
  createEffect(on(isOpen, (open) => open && focusTab(), { defer: true }));

  function resize(next: number): void {
    setShare(next);
    writePreference("panel.share", next.toFixed(1));
  }

  function step(event: KeyboardEvent, from: number): void {
    const targets: Partial<Record<string, number>> = {
      ArrowLeft: from - 1,
      ArrowRight: (from + 1) % tabs.length,
      Home: 0,
      End: -1,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    openPanel(tabs.at(target)?.id);
    focusTab();
  }

  return (
    <section
      class={styles.panel}
      style={{ "--share": `${share()}%` }}
      aria-label={t.panel.label}
      hidden={!isOpen()}
    >
      <Resizer share={share()} onResize={resize} />
      <div class={styles.bar}>
        <div
          ref={(element) => (tabList = element)}
          class={styles.tabs}
          role="tablist"
          aria-label={t.panel.label}
        >
          <For each={tabs}>
            {(tab, index) => (
              <button
                id={`tab-${tab.id}`}
                role="tab"
                aria-selected={tab === current()}
                aria-controls={`panel-${tab.id}`}
                tabIndex={tab === current() ? 0 : -1}
                onClick={() => openPanel(tab.id)}
                onKeyDown={(event) => step(event, index())}
              >
                {tab.label()}
              </button>
            )}
          </For>
        </div>
        <IconButton icon={X} label={t.panel.close} onClick={closePanel} />
      </div>
      <Show when={isOpen() && coversPage()}>
        <div class={styles.note}>{props.note}</div>
      </Show>
      <For each={tabs}>
        {(tab) => <Body tab={tab} session={props.session} active={isOpen() && tab === current()} />}
      </For>
    </section>
  );
}

function Body(props: TabProps & { tab: Tab }): JSX.Element {
  const { id, load, needs } = untrack(() => props.tab);
  const Content = lazy(load);
  const wasShown = createMemo((before: boolean) => before || props.active, false);
  const home = useHome(() => props.session.id);
  const objections = useObjections(() => props.session.id);

  function objection(): string | undefined {
    const name = home()?.name;
    return needs === "home" ? name && t.elsewhere.onlyAtHome(name) : needs && objections.now(needs);
  }

  return (
    <div
      id={`panel-${id}`}
      class={styles.body}
      role="tabpanel"
      aria-labelledby={`tab-${id}`}
      hidden={!props.active}
    >
      <Show when={objection()}>
        <Callout class={styles.failure}>{objection()}</Callout>
      </Show>
      <Show when={wasShown() && !objection()}>
        <ErrorBoundary fallback={failed}>
          <Suspense fallback={<Loading />}>
            <Content session={props.session} active={props.active} />
          </Suspense>
        </ErrorBoundary>
      </Show>
    </div>
  );
}

function failed(error: unknown): JSX.Element {
  return (
    <Callout
      class={styles.failure}
      tone="danger"
      title={t.panel.failed}
      actions={
        <Button size="sm" onClick={() => location.reload()}>
          {t.common.reload}
        </Button>
      }
    >
      {toFailure(error).message}
    </Callout>
  );
}
