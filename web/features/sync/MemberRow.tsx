import Ban from "lucide-solid/icons/ban";
import MonitorSmartphone from "lucide-solid/icons/monitor-smartphone";
import Pencil from "lucide-solid/icons/pencil";
import Server from "lucide-solid/icons/server";
import { createSignal, type JSX, Show } from "solid-js";
import type { MemberView } from "../../../worker/protocol/client/sync.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { NameInput } from "../devices/NameInput.tsx";
import styles from "./Sync.module.css";

export function MemberRow(props: { member: MemberView; canManage: boolean }): JSX.Element {
  const say = t.sync;
  const { client } = useEngine();
  const [mode, setMode] = createSignal<"renaming" | "removing">();

  function rename(name?: string): void {
    setMode(undefined);
    if (name) void toastFailure(client.submit("sync.rename", { id: props.member.id, name }));
  }

  const remove = (): void =>
    void toastFailure(client.submit("sync.revoke", { id: props.member.id }));

  const items = (): MenuItem[] => [
    { label: t.devices.rename, icon: Pencil, onSelect: () => setMode("renaming") },
    ...(props.member.isSelf
      ? []
      : [{ label: say.remove, icon: Ban, danger: true, onSelect: () => setMode("removing") }]),
  ];

  return (
    <li class={styles.member}>
      {props.member.kind === "runner" ? <Server /> : <MonitorSmartphone />}
      <Show
        when={mode() === "renaming"}
        fallback={
          <div class={styles.about}>
            <span class="truncate">{props.member.name}</span>
            <Show when={props.member.isSelf}>
              <Badge>{t.devices.others.thisOne}</Badge>
            </Show>
            <Show when={!props.member.isSelf && props.member.online !== undefined}>
              <Badge tone={props.member.online ? "success" : undefined}>
                {props.member.online ? say.online : say.away}
              </Badge>
            </Show>
            <p>
              {say.kinds[props.member.kind]} · {say.rights[props.member.rights.at(-1) ?? "view"][0]}
            </p>
          </div>
        }
      >
        <NameInput name={props.member.name} onDone={rename} />
      </Show>
      <Show when={props.canManage || props.member.isSelf}>
        <Menu label={t.devices.actions(props.member.name)} items={items()} />
      </Show>
      <Show when={mode() === "removing"}>
        <ConfirmDialog
          title={say.removeTitle(props.member.name)}
          confirmLabel={say.remove}
          danger
          onConfirm={remove}
          onClose={() => setMode(undefined)}
        >
          {say.removeText}
        </ConfirmDialog>
      </Show>
    </li>
  );
}
