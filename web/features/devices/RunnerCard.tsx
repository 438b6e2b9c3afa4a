import { useNavigate } from "@solidjs/router";
import Laptop from "lucide-solid/icons/laptop";
import Pencil from "lucide-solid/icons/pencil";
import Plus from "lucide-solid/icons/plus";
import Unplug from "lucide-solid/icons/unplug";
import { createSignal, For, type JSX, Show } from "solid-js";
import type { RunnerView } from "../../../worker/protocol/client/devices.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { formatList } from "../../ui/format.ts";
import { toast, toastFailure, valueOrToast } from "../../ui/toast.ts";
import { chooseRunner } from "./choice.ts";
import styles from "./Devices.module.css";
import { NameInput } from "./NameInput.tsx";
import { PairedDevices } from "./PairedDevices.tsx";
import { TONES } from "./runners.ts";
import { RunnerTrouble } from "./RunnerTrouble.tsx";

export function RunnerCard(props: { runner: RunnerView }): JSX.Element {
  const say = t.devices;
  const { client } = useEngine();
  const navigate = useNavigate();
  const [mode, setMode] = createSignal<"renaming" | "unpairing">();
  const state = (): RunnerView["status"]["state"] => props.runner.status.state;

  function rename(name?: string): void {
    setMode(undefined);
    if (name) void toastFailure(client.submit("runner.rename", { runner: props.runner.id, name }));
  }

  async function unpair(): Promise<void> {
    const { id, name } = props.runner;
    const unpaired = await valueOrToast(client.submit("runner.unpair", { runner: id }));
    if (unpaired && !unpaired.revoked) toast(say.notRevoked(name), { tone: "danger" });
  }

  function startChat(): void {
    chooseRunner(props.runner);
    navigate("/");
  }

  const items: MenuItem[] = [
    { label: say.newChat, icon: Plus, onSelect: startChat },
    { label: say.rename, icon: Pencil, onSelect: () => setMode("renaming") },
    {
      label: say.unpair,
      icon: Unplug,
      danger: true,
      separated: true,
      onSelect: () => setMode("unpairing"),
    },
  ];

  return (
    <li class={styles.runner}>
      <div class={styles.heading}>
        <Laptop />
        <Show when={mode() === "renaming"} fallback={<h2 class="truncate">{props.runner.name}</h2>}>
          <NameInput name={props.runner.name} onDone={rename} />
        </Show>
        <Badge tone={TONES[state()]}>{say.status[state()]}</Badge>
        <Menu class={styles.menu} label={say.actions(props.runner.name)} items={items} />
      </div>
      <RunnerTrouble runner={props.runner} />
      <dl class={styles.facts}>
        <dt>{say.shares}</dt>
        <dd>
          <For each={props.runner.folders}>{(folder) => <code>{folder}</code>}</For>
        </dd>
        <dt>{say.rightsLabel}</dt>
        <dd>{formatList(props.runner.rights.map((right) => say.rights[right]))}</dd>
        <Show when={props.runner.rights.includes("shell")}>
          <dt>{say.commands}</dt>
          <dd>{props.runner.confined ? say.confined : say.unconfined}</dd>
        </Show>
        <dt>{say.relay}</dt>
        <dd>{props.runner.relay}</dd>
      </dl>
      <Show when={state() === "online" && props.runner.rights.includes("shell")}>
        <PairedDevices runner={props.runner} />
      </Show>
      <Show when={mode() === "unpairing"}>
        <ConfirmDialog
          title={say.unpairTitle(props.runner.name)}
          confirmLabel={say.unpair}
          danger
          onConfirm={() => void unpair()}
          onClose={() => setMode(undefined)}
        >
          {say.unpairText}
        </ConfirmDialog>
      </Show>
    </li>
  );
}
