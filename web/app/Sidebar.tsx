import { A, useMatch, useNavigate, useResolvedPath } from "@solidjs/router";
import Command from "lucide-solid/icons/command";
import Ellipsis from "lucide-solid/icons/ellipsis";
import SquarePen from "lucide-solid/icons/square-pen";
import X from "lucide-solid/icons/x";
import { createMemo, For, lazy, Show, Suspense, type JSX } from "solid-js";
import { useEngine } from "../client/engine.ts";
import { Conversations } from "../features/conversations/Conversations.tsx";
import { setPaletteOpen, SHORTCUT } from "../features/palette/state.ts";
import { useSync } from "../features/sync/space.ts";
import { t } from "../strings/index.ts";
import { IconButton } from "../ui/Button.tsx";
import { classes } from "../ui/classes.ts";
import { setDrawerOpen } from "../ui/drawer.ts";
import { Logo } from "../ui/Logo.tsx";
import { Menu } from "../ui/Menu.tsx";
import { navigation } from "./navigation.ts";
import styles from "./Sidebar.module.css";

const ProjectSwitch = lazy(() => import("../features/agents/ProjectSwitch.tsx"));
const SyncStatus = lazy(() => import("../features/sync/SyncStatus.tsx"));

/** A row here costs the conversations one, so the other pages share a menu. */
const PINNED = ["/agents", "/models", "/settings"];

export function Sidebar(): JSX.Element {
  const { sessions } = useEngine();
  const syncing = useSync();
  return (
    <>
      <div class={styles.brand}>
        <Logo size={22} />
        <span class={styles.name}>{t.common.appName}</span>
        <Suspense>
          <Show when={syncing.space}>{(space) => <SyncStatus space={space()} />}</Show>
        </Suspense>
        <IconButton
          icon={Command}
          label={t.palette.title}
          title={`${t.palette.title} (${SHORTCUT})`}
          aria-haspopup="dialog"
          onClick={() => setPaletteOpen(true)}
        />
        <IconButton
          class={styles.close}
          icon={X}
          label={t.shell.closeSidebar}
          onClick={() => setDrawerOpen(false)}
        />
      </div>
      <div class={styles.top}>
        <Show when={sessions.loaded()}>
          <Suspense>
            <ProjectSwitch class={styles.project} />
          </Suspense>
        </Show>
        <A href="/" end class={styles.link}>
          <SquarePen />
          {t.shell.newChat}
        </A>
      </div>
      <Conversations />
      <Pages />
    </>
  );
}

function Pages(): JSX.Element {
  const navigate = useNavigate();
  const others = navigation.filter(({ href }) => !PINNED.includes(href));
  const root = useResolvedPath(() => "/");
  const matches = others.map(({ href }) => useMatch(() => `${root()}/${href}/*`));
  const current = createMemo(() => others.find((_, index) => matches[index]?.()));
  return (
    <nav class={styles.pages} aria-label={t.shell.pages}>
      <For each={navigation.filter(({ href }) => PINNED.includes(href))}>
        {(page) => (
          <A href={page.href} class={styles.link} activeClass={styles.current}>
            <page.icon />
            {page.label()}
          </A>
        )}
      </For>
      <Menu
        class={classes(styles.link, styles.more, current() && styles.current)}
        label={t.shell.morePages}
        value={current()?.label() ?? t.shell.morePages}
        icon={Ellipsis}
        placement="top-start"
        items={others.map(({ href, label, icon }) => ({
          label: label(),
          icon,
          onSelect: () => navigate(href),
        }))}
      />
    </nav>
  );
}
