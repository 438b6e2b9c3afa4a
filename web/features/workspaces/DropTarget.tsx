import Upload from "lucide-solid/icons/upload";
import { createSignal, onCleanup, Show, untrack, type JSX } from "solid-js";
import { droppedIn } from "../../client/dropped.ts";
import { t } from "../../strings/index.ts";
import { addFiles } from "./add-files.ts";
import type { Destination } from "./import-files.ts";
import { fromDropped } from "./sources.ts";
import styles from "./Transfer.module.css";
import { TransferStatus } from "./TransferStatus.tsx";

/**
 * Takes files dropped on the page, except on an element with `data-takes-files`. An element with
 * `data-folder` names their folder.
 */
export function DropTarget(props: { open: Destination["open"] }): JSX.Element {
  const open = untrack(() => props.open);
  const [over, setOver] = createSignal(false);
  const listening = new AbortController();
  onCleanup(() => listening.abort());

  function listen(
    type: "dragover" | "dragleave" | "drop",
    act: (event: DragEvent, data: DataTransfer) => void,
  ): void {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      const { target } = event;
      if (target instanceof Element && target.closest("[data-takes-files]"))
        return void setOver(false);
      event.preventDefault();
      // The editor would otherwise paste the file's text.
      event.stopPropagation();
      act(event, event.dataTransfer);
    };
    addEventListener(type, listener, { capture: true, signal: listening.signal });
  }

  listen("dragover", () => setOver(true));
  listen("dragleave", () => setOver(false));
  listen("drop", ({ target }, data) => {
    setOver(false);
    const row = target instanceof Element ? target.closest<HTMLElement>("[data-folder]") : null;
    void addFiles(fromDropped(droppedIn(data)), { open, folder: row?.dataset.folder });
  });

  return (
    <>
      <Show when={over()}>
        <div class={styles.drop}>
          <span>
            <Upload />
            {t.workspaces.add.drop}
          </span>
        </div>
      </Show>
      <TransferStatus />
    </>
  );
}
