import Download from "lucide-solid/icons/download";
import { For, Show, type JSX } from "solid-js";
import type { ConflictDetail, VersionView } from "../../../worker/protocol/client/conflicts.ts";
import { nameOf } from "../../../worker/protocol/paths.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button, IconButton } from "../../ui/Button.tsx";
import { DiffView } from "../../ui/DiffView.tsx";
import { download } from "../../ui/download.ts";
import { formatBytes } from "../../ui/format.ts";
import { valueOrToast } from "../../ui/toast.ts";
import { compareTexts } from "../files/compare.ts";
import styles from "./Conflicts.module.css";

function deviceOf({ device }: VersionView): string {
  return device ?? t.conflicts.unknownDevice;
}

/** A row for each version. The signs are those of its lines in the differences below. */
export function Versions(props: {
  conflict: ConflictDetail;
  onKeep: (id: string) => void;
}): JSX.Element {
  const say = t.conflicts;
  const { client } = useEngine();

  async function save({ id }: VersionView): Promise<void> {
    const { path } = props.conflict;
    const bytes = await valueOrToast(client.query("conflict.bytes", { path, id }));
    if (bytes) download(nameOf(path), new Blob([new Uint8Array(bytes)]));
  }

  return (
    <ul class={styles.versions}>
      <For each={props.conflict.versions}>
        {(version, at) => (
          <li>
            <Show when={props.conflict.merge}>
              <span class={styles.sign} data-first={at() === 0} aria-hidden="true">
                {at() === 0 ? "−" : "+"}
              </span>
            </Show>
            <span class={styles.device}>
              <strong>{deviceOf(version)}</strong>
              <span class={styles.muted}>
                {[
                  version.isOwn && say.thisDevice,
                  !props.conflict.merge && formatBytes(version.size),
                  version.executable && say.executable,
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </span>
              <Show when={at() === 0 && !props.conflict.isDisplaced}>
                <Badge tone="accent">{say.inUse}</Badge>
              </Show>
            </span>
            <Show when={!props.conflict.isSetting}>
              <IconButton
                size="sm"
                icon={Download}
                label={say.download(deviceOf(version))}
                onClick={() => void save(version)}
              />
            </Show>
            <Show when={!props.conflict.isDisplaced}>
              <Button
                size="sm"
                aria-label={say.keepFrom(deviceOf(version))}
                onClick={() => props.onKeep(version.id)}
              >
                {say.keep}
              </Button>
            </Show>
          </li>
        )}
      </For>
    </ul>
  );
}

/** How each other version differs from the one in use. */
export function Differences(props: { conflict: ConflictDetail }): JSX.Element {
  const say = t.conflicts;
  const changeTo = (text: string | undefined): ReturnType<typeof compareTexts> => {
    const inUse = props.conflict.versions[0]?.text;
    if (inUse === undefined || text === undefined) return undefined;
    return compareTexts(props.conflict.name, inUse, text);
  };
  return (
    <For each={props.conflict.versions.slice(1)}>
      {(version) => (
        <>
          <Show when={props.conflict.versions.length > 2}>
            <strong>{deviceOf(version)}</strong>
          </Show>
          <Show when={changeTo(version.text)} fallback={<p class={styles.muted}>{say.noDiff}</p>}>
            {(change) => (
              <div class={styles.diff}>
                <DiffView change={change()} />
              </div>
            )}
          </Show>
        </>
      )}
    </For>
  );
}
