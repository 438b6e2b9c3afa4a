import Ban from "lucide-solid/icons/ban";
import Pencil from "lucide-solid/icons/pencil";
import { createSignal, For, type JSX, onMount, Show } from "solid-js";
import type { PairedDevice, RunnerView } from "../../../worker/protocol/client/devices.ts";
import type { Result } from "../../../worker/protocol/failure.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { formatList, formatMoment } from "../../ui/format.ts";
import { toastFailure } from "../../ui/toast.ts";
import { Strangers } from "../handover/Strangers.tsx";
import styles from "./Devices.module.css";
import { NameInput } from "./NameInput.tsx";

/** The runner's own list, so that a lost phone can be revoked from anywhere. */
export function PairedDevices(props: { runner: RunnerView }): JSX.Element {
  const say = t.devices.others;
  const { client } = useEngine();
  const [listed, setListed] = createSignal<Result<PairedDevice[]>>();

  async function refresh(): Promise<void> {
    setListed(await client.query("runner.devices", { runner: props.runner.id }));
  }
  onMount(() => void refresh());

  return (
    <div class={styles.devices}>
      <h3>{say.title}</h3>
      <Show when={listed()} keyed fallback={<Loading />}>
        {(result) =>
          result.ok ? (
            <ul aria-label={say.label(props.runner.name)}>
              <For each={result.value}>
                {(device) => (
                  <Device
                    runner={props.runner.id}
                    device={device}
                    onChange={() => void refresh()}
                  />
                )}
              </For>
              <Strangers runner={props.runner} onChange={() => void refresh()} />
            </ul>
          ) : (
            <Callout tone="warning">{result.error.message}</Callout>
          )
        }
      </Show>
    </div>
  );
}

function Device(props: {
  runner: string;
  device: PairedDevice;
  onChange: () => void;
}): JSX.Element {
  const say = t.devices.others;
  const { client } = useEngine();
  const [mode, setMode] = createSignal<"renaming" | "revoking">();
  const target = (): { runner: string; id: string } => ({
    runner: props.runner,
    id: props.device.id,
  });

  async function change(command: Promise<Result<unknown>>): Promise<void> {
    if (await toastFailure(command)) props.onChange();
  }

  function rename(name?: string): void {
    setMode(undefined);
    if (name) void change(client.submit("runner.renameDevice", { ...target(), name }));
  }

  function details(): string {
    const { rights, isConnected, lastSeenAt } = props.device;
    const when = formatMoment(lastSeenAt);
    return `${formatList(rights.map((right) => t.devices.rights[right]))} · ${isConnected ? say.connected : say.lastSeen(when)}`;
  }

  const items = (): MenuItem[] => [
    { label: t.devices.rename, icon: Pencil, onSelect: () => setMode("renaming") },
    ...(props.device.isCaller
      ? []
      : [{ label: say.revoke, icon: Ban, danger: true, onSelect: () => setMode("revoking") }]),
  ];

  return (
    <li class={styles.heading}>
      <Show
        when={mode() === "renaming"}
        fallback={
          <div class={styles.device}>
            <span class="truncate">{props.device.name}</span>
            <Show when={props.device.isCaller}>
              <Badge>{say.thisOne}</Badge>
            </Show>
            <p>{details()}</p>
          </div>
        }
      >
        <NameInput name={props.device.name} onDone={rename} />
      </Show>
      <Menu class={styles.menu} label={t.devices.actions(props.device.name)} items={items()} />
      <Show when={mode() === "revoking"}>
        <ConfirmDialog
          title={say.revokeTitle(props.device.name)}
          confirmLabel={say.revoke}
          danger
          onConfirm={() => void change(client.submit("runner.revokeDevice", target()))}
          onClose={() => setMode(undefined)}
        >
          {say.revokeText}
        </ConfirmDialog>
      </Show>
    </li>
  );
}
