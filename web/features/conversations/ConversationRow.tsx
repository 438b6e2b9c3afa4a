import { useIsRouting, useLocation, useNavigate } from "@solidjs/router";
import Archive from "lucide-solid/icons/archive";
import Unarchive from "lucide-solid/icons/archive-arrow-up";
import Download from "lucide-solid/icons/download";
import CirclePlay from "lucide-solid/icons/circle-play";
import FlaskConical from "lucide-solid/icons/flask-conical";
import Laptop from "lucide-solid/icons/laptop";
import Pencil from "lucide-solid/icons/pencil";
import Pin from "lucide-solid/icons/pin";
import PinOff from "lucide-solid/icons/pin-off";
import Trash from "lucide-solid/icons/trash";
import { createMemo, createSignal, lazy, on, onMount, Show, type JSX } from "solid-js";
import type { SessionSettings } from "../../../worker/protocol/events.ts";
import { MAX_TITLE_LENGTH } from "../../../worker/protocol/settings.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { basePath } from "../../app/base-path.ts";
import { forgetDraft } from "../../client/drafts.ts";
import { useEngine } from "../../client/engine.ts";
import { titleOf } from "../../client/sessions.ts";
import { t } from "../../strings/index.ts";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { RenameInput } from "../../ui/RenameInput.tsx";
import { toast, toastFailure } from "../../ui/toast.ts";
import { DeletionReach } from "../elsewhere/DeletionReach.tsx";
import { mayDelete, useHome } from "../elsewhere/home.ts";
import { continueOnRunner } from "../handover/open.ts";
import styles from "./ConversationRow.module.css";
import { StatusMark } from "./StatusMark.tsx";

const ExportDialog = lazy(() => import("../bundles/ExportDialog.tsx"));

interface ConversationRowProps {
  session: SessionSummary;
  /** Where a search matched. */
  excerpt?: JSX.Element;
}

/** A row that moves to another group is drawn anew, and takes the focus along. */
let movingId: string | undefined;

export function ConversationRow(props: ConversationRowProps): JSX.Element {
  const { client } = useEngine();
  const navigate = useNavigate();
  const location = useLocation();
  const path = (): string => `chat/${props.session.id}`;
  // A row drawn while a page loads is not told of the new address, so it looks again afterwards.
  const isOpen = createMemo(
    on([() => location.pathname, path, useIsRouting()], ([shown, own]) => shown.endsWith(own)),
  );
  const [mode, setMode] = createSignal<"renaming" | "exporting" | "deleting">();
  const title = (): string => titleOf(props.session);
  const home = useHome(() => props.session.id);
  let link: HTMLAnchorElement | undefined;

  function update(settings: Partial<SessionSettings>): Promise<boolean> {
    const sessionId = props.session.id;
    return toastFailure(client.submit("session.update", { sessionId, ...settings }));
  }

  function move(settings: Partial<SessionSettings>): void {
    movingId = props.session.id;
    void update(settings);
  }

  onMount(() => {
    if (movingId !== props.session.id) return;
    movingId = undefined;
    if (document.activeElement === document.body) link?.focus();
  });

  async function archive(): Promise<void> {
    if (!(await update({ archived: true }))) return;
    const action = { label: t.common.undo, run: () => void update({ archived: false }) };
    toast(t.conversations.wasArchived, { action });
  }

  async function remove(): Promise<void> {
    const sessionId = props.session.id;
    if (isOpen()) navigate("/", { replace: true });
    const removed = await toastFailure(client.submit("session.delete", { sessionId }));
    if (removed) forgetDraft(sessionId);
  }

  async function turnIntoCase(): Promise<void> {
    const { makeCase } = await import("../benchmarks/make-case.ts");
    await makeCase(client, props.session.id, navigate);
  }

  function finishRenaming(renamed: string | undefined, byKey: boolean): void {
    setMode(undefined);
    if (byKey) link?.focus();
    if (renamed) void update({ title: renamed });
  }

  function items(): MenuItem[] {
    const { id, settings } = props.session;
    const text = t.conversations;
    const changing = [
      { label: text.rename, icon: Pencil, onSelect: () => setMode("renaming") },
      settings.pinned
        ? { label: text.unpin, icon: PinOff, onSelect: () => move({ pinned: false }) }
        : { label: text.pin, icon: Pin, onSelect: () => move({ pinned: true }) },
      settings.archived
        ? {
            label: text.unarchive,
            icon: Unarchive,
            onSelect: () => move({ archived: false }),
          }
        : { label: text.archive, icon: Archive, onSelect: () => void archive() },
      { label: t.handover.continue, icon: Laptop, onSelect: () => continueOnRunner(props.session) },
    ];
    const deleting: MenuItem = {
      label: text.delete,
      icon: Trash,
      danger: true,
      separated: true,
      onSelect: () => setMode("deleting"),
    };
    const onlyViews = home()?.rights.join() === "view";
    return [
      ...(onlyViews ? [] : changing),
      { label: t.bundles.replay.open, icon: CirclePlay, onSelect: () => navigate(`/replay/${id}`) },
      { label: t.bundles.export.open, icon: Download, onSelect: () => setMode("exporting") },
      {
        label: t.benchmarks.cases.fromConversation,
        icon: FlaskConical,
        onSelect: () => void turnIntoCase(),
      },
      ...(mayDelete(home()) ? [deleting] : []),
    ];
  }

  return (
    <li class={styles.row}>
      <a
        ref={(element) => (link = element)}
        href={basePath + path()}
        aria-current={isOpen() ? "page" : undefined}
        class={styles.link}
        hidden={mode() === "renaming"}
      >
        <span class={styles.title}>
          <span class="truncate" title={title()}>
            {title()}
          </span>
          <StatusMark session={props.session} />
        </span>
        <span class={styles.excerpt}>{props.excerpt}</span>
      </a>
      <Show
        when={mode() === "renaming"}
        fallback={
          <Menu
            class={styles.menu}
            label={t.conversations.actions(title())}
            placement="bottom-start"
            items={items()}
          />
        }
      >
        <RenameInput
          label={t.conversations.titleLabel}
          name={props.session.settings.title}
          maxLength={MAX_TITLE_LENGTH}
          onFinish={finishRenaming}
        />
      </Show>
      <Show when={mode() === "exporting"}>
        <ExportDialog sessionIds={[props.session.id]} onClose={() => setMode(undefined)} />
      </Show>
      <Show when={mode() === "deleting"}>
        <ConfirmDialog
          danger
          title={t.conversations.confirmDelete.title}
          confirmLabel={t.conversations.delete}
          onConfirm={() => void remove()}
          onClose={() => setMode(undefined)}
        >
          {t.conversations.confirmDelete.text(title())} <DeletionReach session={props.session} />
        </ConfirmDialog>
      </Show>
    </li>
  );
}
