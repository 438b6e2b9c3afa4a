import { For, type JSX } from "solid-js";
import { STORAGE_PARTS, type StorageBreakdown } from "../../../worker/protocol/client/backup.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { formatBytes } from "../../ui/format.ts";
import styles from "./Backup.module.css";

/** What the person's own data is made of. */
export function StorageParts(): JSX.Element {
  const { client } = useEngine();
  const { value: sizes } = createAnswer(() => client.query("storage.breakdown", {}));
  const sizeOf = (part: keyof StorageBreakdown): string => {
    const size = sizes()?.[part];
    return size === undefined ? "…" : formatBytes(size);
  };

  return (
    <dl class={styles.parts}>
      <For each={STORAGE_PARTS}>
        {(part) => (
          <div>
            <dt>{t.backup.parts[part]}</dt>
            <dd>{sizeOf(part)}</dd>
          </div>
        )}
      </For>
    </dl>
  );
}
