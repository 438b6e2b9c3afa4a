import Eraser from "lucide-solid/icons/eraser";
import LogOut from "lucide-solid/icons/log-out";
import Plus from "lucide-solid/icons/plus";
import RadioTower from "lucide-solid/icons/radio-tower";
import { createSignal, For, Index, type JSX, Show } from "solid-js";
import type { SpaceView } from "../../../worker/protocol/client/sync.ts";
import { useEngine } from "../../client/engine.ts";
import { explain } from "../../client/explain.ts";
import { t } from "../../strings/index.ts";
import { Button, ButtonLink } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { formatBytes, formatRecent } from "../../ui/format.ts";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { toast, toastFailure, valueOrToast } from "../../ui/toast.ts";
import { useConflicts } from "../conflicts/overview.ts";
import { MemberRow } from "./MemberRow.tsx";
import { MoveDialog } from "./RelayDialogs.tsx";
import { StateIcon } from "./StateIcon.tsx";
import styles from "./Sync.module.css";

export function SpaceCard(props: { space: SpaceView; onAdd: () => void }): JSX.Element {
  const say = t.sync;
  const { client } = useEngine();
  const documents = useConflicts();
  const [mode, setMode] = createSignal<"leaving" | "moving">();
  const [isBusy, setBusy] = createSignal(false);
  const canManage = (): boolean => props.space.members[0]?.rights.includes("shell") ?? false;

  async function syncNow(reclaim: boolean): Promise<void> {
    setBusy(true);
    await toastFailure(client.submit("sync.now", { reclaim }));
    setBusy(false);
  }

  async function leave(): Promise<void> {
    const isAlone = props.space.members.length === 1;
    setBusy(true);
    const left = await valueOrToast(client.submit("sync.leave", {}));
    setBusy(false);
    if (left && !left.told && !isAlone) toast(say.notTold, { tone: "danger" });
  }

  const items: MenuItem[] = [
    { label: say.reclaim, icon: Eraser, onSelect: () => void syncNow(true) },
    { label: say.move, icon: RadioTower, onSelect: () => setMode("moving") },
    {
      label: say.leave,
      icon: LogOut,
      danger: true,
      separated: true,
      onSelect: () => setMode("leaving"),
    },
  ];

  return (
    <div class={styles.card}>
      <div class={styles.head} data-state={props.space.state}>
        <span class={styles.mark}>
          <StateIcon state={props.space.state} />
        </span>
        <div class={styles.about}>
          <h3>{say.state[props.space.state]}</h3>
          <Show when={props.space.syncedAt}>
            {(at) => <p>{say.lastSynced(formatRecent(at()))}</p>}
          </Show>
        </div>
        <Button size="sm" busy={isBusy()} onClick={() => void syncNow(false)}>
          {say.now}
        </Button>
        <Menu label={say.more} items={items} />
      </div>
      <Index each={props.space.problems}>
        {(problem) => (
          <Callout
            class={styles.problem}
            tone={problem().code === "away" ? "info" : "warning"}
            actions={
              <Show when={problem().code === "conflicts"}>
                <ButtonLink size="sm" href="/conflicts">
                  {t.conflicts.review}
                </ButtonLink>
              </Show>
            }
          >
            {explain(problem()).message} {problem().code === "away" && say.offline}
          </Callout>
        )}
      </Index>
      <Show when={documents.leftOut?.length}>
        {(count) => (
          <Callout
            class={styles.problem}
            actions={
              <ButtonLink size="sm" href="/conflicts">
                {t.conflicts.seeWhy}
              </ButtonLink>
            }
          >
            {t.conflicts.leftOutCount(count())}
          </Callout>
        )}
      </Show>
      <ul class={styles.members} aria-label={say.members}>
        <For each={props.space.members}>
          {(member) => <MemberRow member={member} canManage={canManage()} />}
        </For>
      </ul>
      <div class={styles.foot}>
        <Show when={canManage()}>
          <Button icon={Plus} onClick={() => props.onAdd()}>
            {say.add}
          </Button>
        </Show>
        <Show when={props.space.room} fallback={<p>{props.space.relay}</p>}>
          {(room) => (
            <p>
              {say.room(formatBytes(room().used), formatBytes(room().quota), props.space.relay)}
            </p>
          )}
        </Show>
      </div>
      <Show when={mode() === "moving"}>
        <MoveDialog relay={props.space.relayAddress} onClose={() => setMode(undefined)} />
      </Show>
      <Show when={mode() === "leaving"}>
        <ConfirmDialog
          title={say.leaveTitle}
          confirmLabel={say.leave}
          danger
          onConfirm={() => void leave()}
          onClose={() => setMode(undefined)}
        >
          {say.leaveText}
        </ConfirmDialog>
      </Show>
    </div>
  );
}
