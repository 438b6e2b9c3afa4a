import ArrowLeft from "lucide-solid/icons/arrow-left";
import Download from "lucide-solid/icons/download";
import FileIcon from "lucide-solid/icons/file";
import FileX from "lucide-solid/icons/file-x";
import Undo from "lucide-solid/icons/undo-2";
import {
  createEffect,
  createMemo,
  createSignal,
  For,
  lazy,
  Show,
  Suspense,
  untrack,
  type JSX,
} from "solid-js";
import { nameOf } from "../../../worker/protocol/paths.ts";
import { folderOf, type FileAccess } from "../../client/files.ts";
import { t } from "../../strings/index.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { formatBytes } from "../../ui/format.ts";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { downloadFile } from "../workspaces/export-files.ts";
import { EditNotices } from "./EditNotices.tsx";
import type { Edits } from "./edits.ts";
import { createOpenFile, type Content } from "./open-file.ts";
import { ImagePreview } from "./previews/ImagePreview.tsx";
import { previewOf } from "./previews/index.ts";
import styles from "./Viewer.module.css";

const Editor = lazy(() => import("./Editor.tsx"));

interface ViewerProps {
  /** It is mounted anew for another file. */
  path: string;
  jump?: { line?: number };
  files: FileAccess;
  edits: Edits;
  active: boolean;
  isReadOnly?: boolean;
  actions: MenuItem[];
  onBack: () => void;
}

export function Viewer(props: ViewerProps): JSX.Element {
  const { path, files, edits } = untrack(() => ({ ...props }));
  const file = createOpenFile(files, path, edits, () => props.active);
  const Preview = previewOf(path);
  const [view, setView] = createSignal<"preview" | "source">(
    Preview && !untrack(file.isEdited) ? "preview" : "source",
  );
  createEffect(() => {
    // An empty file has nothing to preview.
    if (props.jump?.line || file.storedText() === "") setView("source");
  });
  // The editor stays once it is made, and with it the undo history.
  const hasEditor = createMemo((before: boolean) => before || view() === "source", false);
  const discard: MenuItem = { label: t.files.discard, icon: Undo, onSelect: file.discard };

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey) || event.altKey)
      return;
    event.preventDefault();
    void file.save();
  }

  return (
    <div class={styles.viewer} role="group" aria-label={path} tabIndex={-1} onKeyDown={onKeyDown}>
      <div class={styles.bar}>
        <IconButton
          class={styles.back}
          size="sm"
          icon={ArrowLeft}
          label={t.files.back}
          onClick={() => props.onBack()}
        />
        <h2 class="truncate" title={path}>
          {nameOf(path)} <span>{folderOf(path)}</span>
        </h2>
        <Show when={file.isEdited()}>
          <Button
            size="sm"
            variant="primary"
            disabled={file.hasConflict()}
            onClick={() => void file.save()}
          >
            {t.files.save}
          </Button>
        </Show>
        <Show when={Preview && file.text() !== undefined}>
          <div class={styles.views} role="group" aria-label={t.files.views.label}>
            <For each={["preview", "source"] as const}>
              {(one) => (
                <button aria-pressed={view() === one} onClick={() => setView(one)}>
                  {t.files.views[one]}
                </button>
              )}
            </For>
          </div>
        </Show>
        <Menu
          label={t.files.actionsFor(nameOf(path))}
          items={[...(file.isEdited() ? [discard] : []), ...props.actions]}
        />
      </div>
      <EditNotices path={path} file={file} isKept={edits.isKept(path)} />
      <Show
        when={file.text() !== undefined}
        fallback={<>{withoutText(file.content(), path, files)}</>}
      >
        <Suspense fallback={<Loading />}>
          <Show when={view() === "preview" && Preview} keyed>
            {(Shown) => (
              <Shown path={path} text={file.text() ?? ""} files={files} active={props.active} />
            )}
          </Show>
          <Show when={hasEditor()}>
            <div class={styles.source} hidden={view() !== "source"}>
              <Editor
                path={path}
                text={file.text() ?? ""}
                jump={props.jump}
                isReadOnly={props.isReadOnly}
                onType={file.type}
              />
            </div>
          </Show>
        </Suspense>
      </Show>
    </div>
  );
}

function withoutText(content: Content, path: string, files: FileAccess): JSX.Element {
  switch (content.type) {
    case "loading":
    case "text":
      return <Loading />;
    case "image":
      return <ImagePreview path={path} content={content.bytes} />;
    case "failed":
      return (
        <Callout class={styles.notice} tone="danger">
          {content.message}
        </Callout>
      );
    case "missing":
      return (
        <EmptyState icon={FileX} title={t.files.missingTitle}>
          {t.files.missingText(path)}
        </EmptyState>
      );
    case "binary":
    case "too_large":
      return (
        <EmptyState
          icon={FileIcon}
          title={t.files.opaqueTitle}
          actions={
            <Button icon={Download} onClick={() => void downloadFile(files, path)}>
              {t.files.download}
            </Button>
          }
        >
          {t.files[content.type === "binary" ? "binary" : "tooLarge"](formatBytes(content.size))}
        </EmptyState>
      );
  }
}
