import Download from "lucide-solid/icons/download";
import Trash from "lucide-solid/icons/trash";
import { createSignal, For, onCleanup, onMount, Show, type JSX } from "solid-js";
import { attempt } from "../../../../worker/protocol/failure.ts";
import { useEngine } from "../../../client/engine.ts";
import { t } from "../../../strings/index.ts";
import { Button, IconButton } from "../../../ui/Button.tsx";
import { Callout } from "../../../ui/Callout.tsx";
import { ConfirmDialog } from "../../../ui/ConfirmDialog.tsx";
import { Field, Input } from "../../../ui/Field.tsx";
import { formatBytes } from "../../../ui/format.ts";
import { Progress } from "../../../ui/Progress.tsx";
import { toast, toastFailure } from "../../../ui/toast.ts";
import list from "../ModelsPage.module.css";
import { install, installation, type Installation, problem } from "./install.ts";
import styles from "./OnDevice.module.css";
import { type Purpose, SUGGESTIONS } from "./suggestions.ts";
import { fromAddress, fromFile, listWeights, removeWeights, type Source } from "./weights.ts";

export default function OnDeviceSetup(props: {
  purpose: Purpose;
  onDone?: () => void;
}): JSX.Element {
  const say = t.onDevice;
  const { client } = useEngine();
  const [stored, setStored] = createSignal<File[]>([]);
  const [address, setAddress] = createSignal("");
  const [removing, setRemoving] = createSignal<string>();
  const isBusy = (): boolean => installation() !== undefined;
  let picker: HTMLInputElement | undefined;
  let isShown = true;
  onCleanup(() => (isShown = false));

  const refresh = async (): Promise<void> => void setStored(await listWeights().catch(() => []));
  onMount(() => void refresh());

  async function use(getSource: () => Source | string): Promise<void> {
    const isReady = await install(client, props.purpose, getSource);
    await refresh();
    const failure = problem();
    if (isReady && isShown) props.onDone?.();
    else if (isReady) toast(say.ready);
    else if (failure && !isShown) toast(failure, { tone: "danger" });
  }

  const offered = (): typeof SUGGESTIONS =>
    SUGGESTIONS.filter(
      (one) =>
        one.purpose === props.purpose &&
        !stored().some(({ name }) => one.address.endsWith(`/${name}`)),
    );

  return (
    <div class={styles.setup}>
      <p>{say.about[props.purpose]}</p>
      <Show when={installation()}>{(current) => <InstallProgress {...current()} />}</Show>
      <Show when={problem()}>
        <Callout tone="danger">{problem()}</Callout>
      </Show>
      <ul class={list.list} aria-label={say.models}>
        <For each={stored()}>
          {({ name, size }) => (
            <Row name={name} about={`${formatBytes(size)} · ${say.stored}`}>
              <Button size="sm" disabled={isBusy()} onClick={() => void use(() => name)}>
                {say.use}
              </Button>
              <IconButton
                icon={Trash}
                label={say.remove(name)}
                disabled={isBusy()}
                onClick={() => setRemoving(name)}
              />
            </Row>
          )}
        </For>
        <For each={offered()}>
          {(one) => (
            <Row name={one.name} about={`${formatBytes(one.size)} · ${say.notes[one.id]}`}>
              <Button
                size="sm"
                icon={Download}
                aria-label={`${say.download} ${one.name}`}
                disabled={isBusy()}
                onClick={() => void use(() => fromAddress(one.address))}
              >
                {say.download}
              </Button>
            </Row>
          )}
        </For>
      </ul>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const typed = address();
          void use(() => fromAddress(typed));
        }}
      >
        <Field label={say.address} hint={say.addressHint}>
          {(control) => (
            <div class={styles.own}>
              <Input
                {...control}
                required
                inputmode="url"
                placeholder="https://…/model.gguf"
                onInput={(event) => setAddress(event.currentTarget.value)}
              />
              <Button type="submit" disabled={isBusy()}>
                {say.download}
              </Button>
              <Button disabled={isBusy()} onClick={() => picker?.click()}>
                {say.chooseFile}
              </Button>
            </div>
          )}
        </Field>
      </form>
      <input
        ref={(element) => (picker = element)}
        type="file"
        accept=".gguf"
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) void use(() => fromFile(file));
          currentTarget.value = "";
        }}
      />
      <Show when={removing()} keyed>
        {(name) => (
          <ConfirmDialog
            title={`${say.remove(name)}?`}
            confirmLabel={say.removeLabel}
            danger
            onConfirm={() => void toastFailure(attempt(() => removeWeights(name))).then(refresh)}
            onClose={() => setRemoving(undefined)}
          >
            {say.removeText}
          </ConfirmDialog>
        )}
      </Show>
    </div>
  );
}

function Row(props: { name: string; about: string; children: JSX.Element }): JSX.Element {
  return (
    <li class={list.row}>
      <div class={list.summary}>
        <div class={list.about}>
          <h3 class={styles.name}>{props.name}</h3>
          <p>{props.about}</p>
        </div>
        {props.children}
      </div>
    </li>
  );
}

function InstallProgress(props: Installation): JSX.Element {
  const say = t.onDevice;
  const amounts = (): string[] =>
    [props.bytes?.done, props.bytes?.total].flatMap((bytes) =>
      bytes === undefined ? [] : formatBytes(bytes),
    );
  return (
    <Progress
      label={props.bytes ? say.storing(props.name) : say.trying(props.name)}
      detail={amounts().join(" / ")}
      share={props.bytes?.total ? props.bytes.done / props.bytes.total : undefined}
      onCancel={props.cancel}
    />
  );
}
