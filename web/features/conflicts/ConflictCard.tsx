import { createEffect, createSignal, on, Show, type JSX } from "solid-js";
import type {
  ConflictDetail,
  ConflictView,
  Settlement,
} from "../../../worker/protocol/client/conflicts.ts";
import type { Result } from "../../../worker/protocol/failure.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { Card } from "../../ui/Card.tsx";
import { revealHidden } from "../../ui/plain-text.ts";
import { Loading } from "../../ui/Spinner.tsx";
import { TextDialog, type TextEdit } from "../../ui/TextDialog.tsx";
import { toast, toastFailure } from "../../ui/toast.ts";
import styles from "./Conflicts.module.css";
import { ownerOf, titleOf } from "./overview.ts";
import { Differences, Versions } from "./Versions.tsx";

const MARK = /^(<{7}|>{7}) /m;

export function ConflictCard(props: { conflict: ConflictView }): JSX.Element {
  const say = t.conflicts;
  const { client } = useEngine();
  const [read, setRead] = createSignal<Result<ConflictDetail>>();
  const [edit, setEdit] = createSignal<TextEdit>();
  const detail = (): ConflictDetail | undefined => {
    const result = read();
    return result?.ok ? result.value : undefined;
  };
  const problem = (): string | undefined => {
    const result = read();
    return result?.ok === false ? result.error.message : undefined;
  };

  createEffect(
    on(
      () => [props.conflict.isDisplaced, ...props.conflict.versions.map(({ id }) => id)].join(),
      () => void client.query("conflict.get", { path: props.conflict.path }).then(setRead),
    ),
  );

  /** It names the versions that were on the screen, so that no later one is settled unseen. */
  async function settle(
    shown: ConflictDetail,
    outcome: Settlement["outcome"],
    keepsOthers = false,
  ): Promise<Result<unknown>> {
    const seen = shown.versions.map(({ id }) => id);
    const result = await client.submit("conflict.settle", {
      path: shown.path,
      seen,
      outcome,
      keepsOthers,
    });
    if (result.ok) toast(say.settled(titleOf(shown), result.value.copies));
    return result;
  }

  function merge(shown: ConflictDetail): void {
    setEdit({
      title: say.mergeTitle(titleOf(shown)),
      label: shown.merge?.isClean ? say.mergeClean : say.mergeMarked,
      text: shown.merge?.text ?? "",
      save: async (text) =>
        !shown.merge?.isClean && MARK.test(text)
          ? { ok: false, error: { code: "bad_input", message: say.marksLeft } }
          : settle(shown, { kind: "text", text }),
    });
  }

  function actions(shown: ConflictDetail): JSX.Element {
    const choose = (outcome: Settlement["outcome"], keepsOthers?: boolean): void =>
      void toastFailure(settle(shown, outcome, keepsOthers));
    const inUse = (): Settlement["outcome"] =>
      shown.isDisplaced ? { kind: "folder" } : { kind: "version", id: shown.versions[0]?.id ?? "" };
    return (
      <>
        <Show when={shown.isDisplaced}>
          <p>{say.displaced}</p>
        </Show>
        <Versions conflict={shown} onKeep={(id) => choose({ kind: "version", id })} />
        <Differences conflict={shown} />
        <div class={styles.actions}>
          <Show when={shown.merge}>
            <Button
              size="sm"
              variant={shown.merge?.isClean ? "primary" : undefined}
              onClick={() => merge(shown)}
            >
              {say.merge}
            </Button>
          </Show>
          <Show when={!shown.isSetting}>
            <Button size="sm" title={say.keepBothHint} onClick={() => choose(inUse(), true)}>
              {say.keepBoth(shown.versions.length)}
            </Button>
          </Show>
          <Show when={shown.isDisplaced}>
            <Button size="sm" onClick={() => choose(inUse())}>
              {say.keepFolder}
            </Button>
          </Show>
          <Show when={shown.merge?.isClean}>
            <span class={styles.muted}>{say.mergesCleanly}</span>
          </Show>
        </div>
      </>
    );
  }

  return (
    <Card
      title={revealHidden(titleOf(props.conflict))}
      badges={<span class={styles.muted}>{ownerOf(props.conflict)}</span>}
    >
      <Show when={detail()} keyed>
        {actions}
      </Show>
      <Show when={!read()}>
        <Loading />
      </Show>
      <Show when={problem()}>{(message) => <Callout tone="danger">{message()}</Callout>}</Show>
      <Show when={edit()} keyed>
        {(current) => <TextDialog edit={current} onClose={() => setEdit(undefined)} />}
      </Show>
    </Card>
  );
}
