import ChevronRight from "lucide-solid/icons/chevron-right";
import FileIcon from "lucide-solid/icons/file";
import {
  createEffect,
  createMemo,
  createSignal,
  createUniqueId,
  on,
  Show,
  type JSX,
} from "solid-js";
import { Virtualizer, type VirtualizerHandle } from "virtua/solid";
import { nameOf } from "../../../worker/protocol/paths.ts";
import { folderOf } from "../../client/files.ts";
import { t } from "../../strings/index.ts";
import { Menu } from "../../ui/Menu.tsx";
import type { FileActions } from "./actions.tsx";
import type { Edits } from "./edits.ts";
import styles from "./FileTree.module.css";
import type { Row } from "./rows.ts";
import type { Tree } from "./tree.ts";

const PAGE_ROWS = 20;

interface FileTreeProps {
  tree: Tree;
  rows: Row[];
  edits: Edits;
  actions: FileActions;
  openPath?: string;
  onOpen: (path: string) => void;
}

/** Draws only the rows in view, so focus stays on the tree and a cursor marks the row. */
export function FileTree(props: FileTreeProps): JSX.Element {
  const id = createUniqueId();
  const [hovered, setHovered] = createSignal<string>();
  const paths = createMemo(() => props.rows.map(({ path }) => path));
  const byPath = createMemo(() => new Map(props.rows.map((row) => [row.path, row])));
  const at = createMemo(() => Math.max(paths().indexOf(props.tree.cursor() ?? ""), 0));
  const idOf = (path = ""): string => `${id}-${encodeURIComponent(path.toWellFormed())}`;
  let list: VirtualizerHandle | undefined;

  createEffect(
    on(
      () => props.tree.cursor(),
      () => list?.scrollToIndex(at(), { align: "nearest" }),
    ),
  );

  function activate({ path, kind }: Row): void {
    props.tree.setCursor(path);
    if (kind === "file") props.onOpen(path);
    else props.tree.toggle(path);
  }

  function goTo(index: number): void {
    const path = paths()[Math.min(Math.max(index, 0), paths().length - 1)];
    if (path !== undefined) props.tree.setCursor(path);
  }

  function goToLetter(letter: string): void {
    const starts = (path: string): boolean => nameOf(path).toLowerCase().startsWith(letter);
    const next = [...paths().slice(at() + 1), ...paths()].find(starts);
    if (next !== undefined) props.tree.setCursor(next);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = props.rows[at()];
    if (!row || event.target !== event.currentTarget || event.ctrlKey || event.altKey) return;
    const isOpen = row.kind === "directory" && props.tree.isExpanded(row.path);
    const keys: Partial<Record<string, () => void>> = {
      ArrowDown: () => goTo(at() + 1),
      ArrowUp: () => goTo(at() - 1),
      PageDown: () => goTo(at() + PAGE_ROWS),
      PageUp: () => goTo(at() - PAGE_ROWS),
      Home: () => goTo(0),
      End: () => goTo(Infinity),
      ArrowRight() {
        if (isOpen) goTo(at() + 1);
        else if (row.kind === "directory") activate(row);
      },
      ArrowLeft() {
        if (isOpen) activate(row);
        else if (row.depth > 0) props.tree.setCursor(folderOf(row.path));
      },
      Enter: () => activate(row),
      " ": () => activate(row),
      F2: () => props.actions.rename(row),
      Delete: () => props.actions.remove(row),
      Backspace: () => props.actions.remove(row),
    };
    const act = keys[event.key];
    if (act) event.preventDefault();
    if (act) act();
    else if (event.key.length === 1 && !event.metaKey) goToLetter(event.key.toLowerCase());
  }

  /** Search results are a flat list, so each says where it is. */
  const shownFolder = (row: Row): string => (props.tree.query() ? folderOf(row.path) : "");

  const draw = (row: () => Row): JSX.Element => (
    <div
      id={idOf(row().path)}
      class={styles.row}
      style={{ "--depth": row().depth }}
      role="treeitem"
      aria-label={`${nameOf(row().path)} ${shownFolder(row())}`.trim()}
      aria-level={row().depth + 1}
      aria-posinset={row().position}
      aria-setsize={row().siblings}
      aria-expanded={row().kind === "file" ? undefined : props.tree.isExpanded(row().path)}
      aria-selected={row().path === props.openPath}
      data-cursor={row().path === paths()[at()]}
      data-folder={row().kind === "file" ? folderOf(row().path) : row().path}
      onPointerEnter={(event) => event.pointerType === "mouse" && setHovered(row().path)}
    >
      <div class={styles.name} title={row().path} onClick={() => activate(row())}>
        {row().kind === "file" ? <FileIcon /> : <ChevronRight />}
        <span class="truncate">
          {nameOf(row().path)}
          <Show when={shownFolder(row())}>
            <small> {shownFolder(row())}</small>
          </Show>
        </span>
        <Show when={props.edits.get(row().path)}>
          <span class={styles.unsaved} role="img" aria-label={t.files.unsaved} />
        </Show>
      </div>
      <Show when={row().path === paths()[at()] || row().path === hovered()}>
        <span onPointerDown={() => props.tree.setCursor(row().path)}>
          <Menu
            class={styles.menu}
            label={t.files.actionsFor(nameOf(row().path))}
            items={props.actions.menuFor(row())}
          />
        </span>
      </Show>
    </div>
  );

  return (
    <div
      class={styles.tree}
      role="tree"
      tabIndex={0}
      aria-label={t.files.tree}
      aria-activedescendant={idOf(paths()[at()])}
      onKeyDown={onKeyDown}
      onPointerLeave={() => setHovered(undefined)}
    >
      <Virtualizer ref={(handle) => (list = handle)} data={paths()} keepMounted={[at()]}>
        {(path) => <Show when={byPath().get(path)}>{draw}</Show>}
      </Virtualizer>
    </div>
  );
}
