import FolderOpen from "lucide-solid/icons/folder-open";
import Plus from "lucide-solid/icons/plus";
import Upload from "lucide-solid/icons/upload";
import {
  batch,
  createEffect,
  createMemo,
  createSignal,
  Match,
  on,
  Show,
  Switch,
  untrack,
  type JSX,
} from "solid-js";
import { isWithin } from "../../../worker/protocol/paths.ts";
import { useEngine } from "../../client/engine.ts";
import { FileAccess } from "../../client/files.ts";
import { t } from "../../strings/index.ts";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { FailureNote } from "../../ui/FailureNote.tsx";
import { Input } from "../../ui/Field.tsx";
import { isComposing } from "../../ui/keys.ts";
import { Menu } from "../../ui/Menu.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { clearFileRequest, fileRequest, type FileRequest } from "../panel/state.ts";
import type { TabProps } from "../panel/tabs.ts";
import { addFilesItems } from "../workspaces/add-files.ts";
import { workspaceOf } from "../workspaces/destination.ts";
import { transfersEnded } from "../workspaces/transfer.ts";
import { WorkspaceMenu } from "../workspaces/WorkspaceMenu.tsx";
import { isOutOfReach, useHome, useObjections } from "../elsewhere/home.ts";
import { createFileActions } from "./actions.tsx";
import { editsIn } from "./edits.ts";
import styles from "./FilesTab.module.css";
import { FileTree } from "./FileTree.tsx";
import { recallOpenFile, rememberOpenFile } from "./last-open.ts";
import { createTree } from "./tree.ts";
import { Viewer } from "./Viewer.tsx";

/** The tree beside the open file, or one of the two where the panel is narrow. */
export default function FilesTab(props: TabProps): JSX.Element {
  const { client } = useEngine();
  const session = untrack(() => props.session);
  const files = new FileAccess(client, { sessionId: session.id });
  const edits = editsIn(session.workspace);
  const tree = createTree(files, () => props.active);
  const [opened, setOpened] = createSignal<FileRequest | undefined>(recallOpenFile(session.id));
  const openPath = createMemo(() => opened()?.path);
  const home = useHome(() => session.id);
  const objections = useObjections(() => session.id);
  const objection = (): string | undefined => objections.now("shell");
  const isReadOnly = (): boolean => objection() !== undefined;
  let browser: HTMLElement | undefined;

  const focusTree = (): void => browser?.querySelector<HTMLElement>("[role=tree]")?.focus();
  createEffect(on(transfersEnded, () => void tree.refresh(), { defer: true }));
  createEffect(
    on(openPath, (path) => {
      rememberOpenFile(session.id, path);
      if (path !== undefined) void tree.reveal(path);
    }),
  );

  function open(request: FileRequest): void {
    setOpened(request);
    // Where the file has taken the tree's place, focus must follow it.
    const viewer = browser?.nextElementSibling;
    if (viewer instanceof HTMLElement && !browser?.offsetParent) viewer.focus();
  }

  async function follow({ path, line }: FileRequest): Promise<void> {
    const [entry] = await files.stat([path]).catch(() => []);
    if (entry?.kind === "directory") {
      setOpened(undefined);
      await tree.reveal(entry.path);
    } else open({ path: entry?.path ?? path, line });
  }

  createEffect(
    on(fileRequest, (request) => {
      if (request) void follow(request);
      clearFileRequest();
    }),
  );

  const actions = createFileActions(files, {
    isReadOnly,
    onCreate: ({ path, kind }) => (kind === "file" ? open({ path }) : void tree.reveal(path)),
    onMove(from, to) {
      const path = openPath();
      batch(() => {
        edits.move(from, to);
        if (path === undefined || !isWithin(path, from)) return;
        setOpened(to === undefined ? undefined : { path: to + path.slice(from.length) });
      });
      void (to === undefined ? tree.refresh() : tree.reveal(to));
    },
  });

  function onSearchKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const first = tree.rows()?.[0];
    if (event.key === "ArrowDown") focusTree();
    if (event.key === "Enter" && first?.kind === "file") open({ path: first.path });
  }

  return (
    <div class={styles.files} data-open={openPath() !== undefined}>
      <div ref={(element) => (browser = element)} class={styles.browser}>
        <div class={styles.bar}>
          <WorkspaceMenu class={styles.workspace} session={props.session} files={files} />
          <Menu
            label={t.files.new}
            icon={Plus}
            items={actions.newItems("")}
            objection={objection()}
          />
          <Menu
            label={t.workspaces.add.label}
            icon={Upload}
            items={addFilesItems({ open: workspaceOf(client, session) })}
            objection={objection()}
          />
        </div>
        <Show when={objection()}>
          {(why) => <p class={styles.note}>{t.elsewhere.readOnlyFiles(why())}</p>}
        </Show>
        <Show when={isOutOfReach(home()) && home()}>
          {(away) => <p class={styles.note}>{t.elsewhere.copiedFiles(away().name)}</p>}
        </Show>
        <Show when={tree.query() || tree.rows()?.length}>
          <div class={styles.find}>
            <Input
              type="search"
              aria-label={t.files.find}
              placeholder={t.files.find}
              onInput={(event) => tree.search(event.currentTarget.value)}
              onKeyDown={onSearchKey}
            />
          </div>
        </Show>
        <FailureNote class={styles.find} failure={tree.failure()} />
        <Switch>
          <Match when={!tree.rows()}>{tree.failure() ? undefined : <Loading />}</Match>
          <Match when={tree.rows()?.length}>
            <FileTree
              tree={tree}
              rows={tree.rows() ?? []}
              edits={edits}
              actions={actions}
              openPath={openPath()}
              onOpen={(path) => open({ path })}
            />
          </Match>
          <Match when={tree.query()}>
            <p class={styles.note}>{t.files.noMatch}</p>
          </Match>
          <Match when={true}>
            <EmptyState icon={FolderOpen} title={t.files.emptyTitle}>
              {t.files.emptyText}
            </EmptyState>
          </Match>
        </Switch>
      </div>
      <Show when={openPath()} keyed>
        {(path) => (
          <Viewer
            path={path}
            jump={opened()}
            files={files}
            edits={edits}
            active={props.active}
            isReadOnly={isReadOnly()}
            actions={actions.menuFor({ path, kind: "file" })}
            onBack={() => {
              setOpened(undefined);
              focusTree();
            }}
          />
        )}
      </Show>
      <actions.Dialogs />
    </div>
  );
}
