import FileDiff from "lucide-solid/icons/file-diff";
import { createResource, createSignal, For, Show, Suspense, untrack, type JSX } from "solid-js";
import type { FileChange } from "../../../worker/protocol/messages.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button, IconButton } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { DiffView } from "../../ui/DiffView.tsx";
import { revealHidden } from "../../ui/plain-text.ts";
import { compareTexts } from "../files/compare.ts";
import type { Disk } from "./local-folder.ts";
import type { Change } from "./save-back.ts";
import { save, type SavePlan } from "./save-steps.ts";
import styles from "./SaveBack.module.css";

const ROWS_AT_ONCE = 200;

export function SaveBackDialog(props: { plan: SavePlan; onClose: () => void }): JSX.Element {
  const text = t.workspaces.saveBack;
  const plan = untrack(() => props.plan);
  const conflicts = plan.changes.filter(({ conflict }) => conflict);
  const plain = plan.changes.filter(({ conflict }) => !conflict);
  const [ticked, setTicked] = createSignal(new Set(plain), { equals: false });
  const [limit, setLimit] = createSignal(ROWS_AT_ONCE);

  function tick(change: Change, on: boolean): void {
    if (on) ticked().add(change);
    else ticked().delete(change);
    setTicked(ticked());
  }

  return (
    <Dialog
      class={styles.dialog}
      title={text.title(plan.link.handle.name)}
      onCancel={() => props.onClose()}
      onSubmit={() => {
        void save(
          plan,
          plan.changes.filter((change) => ticked().has(change)),
        );
        props.onClose();
      }}
      actions={
        <Button type="submit" variant="primary" disabled={ticked().size === 0}>
          {text.confirm(ticked().size)}
        </Button>
      }
    >
      <p>{text.intro}</p>
      <Show when={conflicts.length > 0}>
        <Callout class={styles.note} tone="warning">
          {text.conflicts}
        </Callout>
      </Show>
      <ul class={styles.changes}>
        <For each={[...conflicts, ...plain].slice(0, limit())}>
          {(change) => <Row change={change} disk={plan.disk} onTick={(on) => tick(change, on)} />}
        </For>
      </ul>
      <Show when={plan.changes.length > limit()}>
        <Button size="sm" variant="ghost" onClick={() => setLimit(limit() + ROWS_AT_ONCE)}>
          {text.showMore}
        </Button>
      </Show>
    </Dialog>
  );
}

function Row(props: { change: Change; disk: Disk; onTick: (on: boolean) => void }): JSX.Element {
  const text = t.workspaces.saveBack;
  const { change, disk } = untrack(() => ({ ...props }));
  const [expanded, setExpanded] = createSignal(false);
  const [diff] = createResource(expanded, () => diffOf(change, disk));
  return (
    <li>
      <div class={styles.row}>
        <label>
          <input
            type="checkbox"
            checked={!change.conflict}
            onChange={(event) => props.onTick(event.currentTarget.checked)}
          />
          <code>{revealHidden(change.path)}</code>
        </label>
        <Show when={change.conflict}>
          <Badge tone="warning">{text.conflict}</Badge>
        </Show>
        <span data-kind={change.kind}>{text.kinds[change.kind]}</span>
        <IconButton
          size="sm"
          icon={FileDiff}
          label={text.showDiff(change.path)}
          aria-expanded={expanded()}
          onClick={() => setExpanded(!expanded())}
        />
      </div>
      <Show when={expanded()}>
        <Suspense>
          <Show when={diff()} fallback={<p class={styles.row}>{text.noDiff}</p>}>
            {(found) => <DiffView change={found()} />}
          </Show>
        </Suspense>
      </Show>
    </li>
  );
}

async function diffOf({ path, bytes }: Change, disk: Disk): Promise<FileChange | undefined> {
  try {
    const decoder = new TextDecoder("utf-8", { fatal: true });
    const [before, after] = [decoder.decode(await disk.read(path)), decoder.decode(bytes)];
    return before.includes("\0") || after.includes("\0")
      ? undefined
      : compareTexts(path, before, after);
  } catch {
    return undefined;
  }
}
