import PanelLeft from "lucide-solid/icons/panel-left";
import { createEffect, createUniqueId, on, Show, type JSX } from "solid-js";
import { t } from "../strings/index.ts";
import { IconButton } from "./Button.tsx";
import { drawerOpen, setDrawerOpen } from "./drawer.ts";
import styles from "./Page.module.css";

interface PageHeaderProps {
  /** Also names the browser tab. Leave it out when the page has a heading of its own. */
  title?: string;
  actions?: JSX.Element;
}

export function PageHeader(props: PageHeaderProps): JSX.Element {
  let opener: HTMLButtonElement | undefined;
  createEffect(on(drawerOpen, (open) => open || opener?.focus(), { defer: true }));
  createEffect(() => {
    document.title = props.title ? `${props.title} · ${t.common.appName}` : t.common.appName;
  });
  return (
    <header class={styles.header}>
      <IconButton
        ref={(element) => (opener = element)}
        class={styles.menu}
        icon={PanelLeft}
        label={t.shell.openSidebar}
        aria-expanded={drawerOpen()}
        onClick={() => setDrawerOpen(true)}
      />
      <Show when={props.title}>
        <h1 class="truncate">{props.title}</h1>
      </Show>
      <div class={styles.actions}>{props.actions}</div>
    </header>
  );
}

/** A header above one scrolling, readable column. The shell supplies the `main` landmark. */
export function Page(props: PageHeaderProps & { children: JSX.Element }): JSX.Element {
  return (
    <>
      <PageHeader title={props.title} actions={props.actions} />
      <div class={styles.scroller}>
        <div class={styles.column}>{props.children}</div>
      </div>
    </>
  );
}

interface SectionProps {
  title: string;
  description?: string;
  children: JSX.Element;
}

export function Section(props: SectionProps): JSX.Element {
  const id = createUniqueId();
  return (
    <section class={styles.section} aria-labelledby={id}>
      <div>
        <h2 id={id}>{props.title}</h2>
        <Show when={props.description}>
          <p>{props.description}</p>
        </Show>
      </div>
      {props.children}
    </section>
  );
}
