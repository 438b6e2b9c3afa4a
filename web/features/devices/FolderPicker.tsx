import ArrowUp from "lucide-solid/icons/arrow-up";
import Folder from "lucide-solid/icons/folder";
import FolderSearch from "lucide-solid/icons/folder-search";
import { createEffect, createSignal, For, type JSX, Show, untrack } from "solid-js";
import type { RunnerView } from "../../../worker/protocol/client/devices.ts";
import type { Result } from "../../../worker/protocol/failure.ts";
import { childPath, isWithin, nameOf, parentOf } from "../../../worker/protocol/paths.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import styles from "./Devices.module.css";

interface FolderProps {
  runner: RunnerView;
  folder: string;
  onChoose: (folder: string) => void;
}

/** A shared folder of the runner, or any folder inside one. */
export function FolderPicker(props: FolderProps): JSX.Element {
  const say = t.devices.folder;
  const [isBrowsing, setBrowsing] = createSignal(false);
  const items = (): MenuItem[] => [
    ...[...new Set([...props.runner.folders, props.folder])].map((folder) => ({
      label: nameOf(folder) || folder,
      description: folder,
      icon: Folder,
      checked: folder === props.folder,
      onSelect: () => props.onChoose(folder),
    })),
    { label: say.other, icon: FolderSearch, separated: true, onSelect: () => setBrowsing(true) },
  ];
  return (
    <>
      <Menu
        placement="bottom-start"
        icon={Folder}
        label={say.label}
        value={nameOf(props.folder) || props.folder}
        items={items()}
      />
      <Show when={isBrowsing()}>
        <Browser {...props} onClose={() => setBrowsing(false)} />
      </Show>
    </>
  );
}

function Browser(props: FolderProps & { onClose: () => void }): JSX.Element {
  const say = t.devices.folder;
  const { client } = useEngine();
  const [path, setPath] = createSignal(untrack(() => props.folder));
  const [listed, setListed] = createSignal<Result<string[]>>();
  let list: HTMLDivElement | undefined;

  async function load(runner: string, asked: string): Promise<void> {
    setListed(undefined);
    const result = await client.query("runner.folders", { runner, path: asked });
    if (asked === path()) setListed(result);
  }
  createEffect(() => void load(props.runner.id, path()));

  const isTop = (): boolean =>
    path() === "/" || !props.runner.folders.some((shared) => isWithin(parentOf(path()), shared));

  /** The button that was pressed is about to go. */
  function enter(folder: string): void {
    list?.focus();
    setPath(folder);
  }

  return (
    <ConfirmDialog
      title={say.title}
      confirmLabel={say.choose}
      onConfirm={() => props.onChoose(path())}
      onClose={() => props.onClose()}
    >
      <div class={styles.browser}>
        <div class={styles.heading}>
          <IconButton
            size="sm"
            icon={ArrowUp}
            label={say.up}
            disabled={isTop()}
            onClick={() => enter(parentOf(path()))}
          />
          <code>{path()}</code>
        </div>
        <div ref={(element) => (list = element)} class={styles.folders} tabIndex={-1}>
          <Show when={listed()} keyed fallback={<Loading />}>
            {(result) => (
              <For
                each={result.ok ? result.value.toSorted(hiddenLast) : []}
                fallback={<p>{result.ok ? say.none : result.error.message}</p>}
              >
                {(name) => (
                  <Button
                    variant="ghost"
                    icon={Folder}
                    onClick={() => enter(childPath(path(), name))}
                  >
                    <span class="truncate">{name}</span>
                  </Button>
                )}
              </For>
            )}
          </Show>
        </div>
      </div>
    </ConfirmDialog>
  );
}

function hiddenLast(a: string, b: string): number {
  return (
    Number(a.startsWith(".")) - Number(b.startsWith(".")) ||
    a.localeCompare(b, undefined, { numeric: true })
  );
}
