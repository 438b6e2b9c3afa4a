import { useBeforeLeave, useLocation } from "@solidjs/router";
import { createEffect, createSignal, ErrorBoundary, on, Show, Suspense, type JSX } from "solid-js";
import { toFailure, type Failure } from "../../worker/protocol/failure.ts";
import { useEngine } from "../client/engine.ts";
import { HandoverOutlet } from "../features/handover/HandoverOutlet.tsx";
import { importDrops } from "../features/import/drops.ts";
import { PaletteOutlet } from "../features/palette/PaletteOutlet.tsx";
import { t } from "../strings/index.ts";
import { drawerOpen, setDrawerOpen } from "../ui/drawer.ts";
import { Loading } from "../ui/Spinner.tsx";
import { Toasts } from "../ui/Toasts.tsx";
import { Breakdown } from "./Breakdown.tsx";
import { NotSavedBanner } from "./NotSavedBanner.tsx";
import styles from "./Shell.module.css";
import { Sidebar } from "./Sidebar.tsx";

export function Shell(props: { engineFailure?: Failure; children: JSX.Element }): JSX.Element {
  const { storageFault } = useEngine();
  const location = useLocation();
  const [main, setMain] = createSignal<HTMLElement>();
  const [drawer, setDrawer] = createSignal<HTMLElement>();

  importDrops();
  useBeforeLeave(() => setDrawerOpen(false));
  matchMedia("(max-width: 767px)").addEventListener("change", () => setDrawerOpen(false));
  createEffect(() => drawerOpen() && drawer()?.focus());
  createEffect(on(() => location.pathname, catchFocus, { defer: true }));

  /** What had the focus may have gone with the last page. */
  function catchFocus(): void {
    if (document.activeElement === document.body) main()?.focus();
  }

  const crashed = (error: unknown): JSX.Element => (
    <Breakdown {...t.shell.crashed} cause={toFailure(error).message} />
  );

  return (
    <div class={styles.shell} data-drawer={drawerOpen() ? "open" : undefined}>
      <button class={styles.skip} inert={drawerOpen()} onClick={() => main()?.focus()}>
        {t.shell.skipToContent}
      </button>
      <aside
        ref={setDrawer}
        class={styles.sidebar}
        aria-label={t.shell.sidebar}
        tabIndex={-1}
        onKeyDown={(event) => {
          if (event.key === "Escape" && !event.defaultPrevented) setDrawerOpen(false);
        }}
      >
        <Sidebar />
      </aside>
      <div class={styles.scrim} onClick={() => setDrawerOpen(false)} />
      <main ref={setMain} class={styles.main} tabIndex={-1} inert={drawerOpen()}>
        <Show when={storageFault()}>
          {(fault) => <NotSavedBanner fault={fault()} class={styles.banner} />}
        </Show>
        <Show
          when={props.engineFailure}
          fallback={
            <ErrorBoundary fallback={crashed}>
              <Suspense fallback={<Loading />}>{props.children}</Suspense>
            </ErrorBoundary>
          }
        >
          {(failure) => <Breakdown {...t.shell.engineFailed} cause={failure().message} />}
        </Show>
      </main>
      <HandoverOutlet />
      <PaletteOutlet />
      <Toasts />
    </div>
  );
}
