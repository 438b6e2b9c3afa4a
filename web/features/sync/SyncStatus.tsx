import { A } from "@solidjs/router";
import { createEffect, createMemo, createSignal, type JSX, onCleanup, untrack } from "solid-js";
import type { SpaceView } from "../../../worker/protocol/client/sync.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { StateIcon } from "./StateIcon.tsx";
import styles from "./SyncStatus.module.css";
import { syncOnWaking } from "./waking.ts";

/** Most rounds are over sooner, and would only make the sidebar flicker. */
const QUIET_MS = 3000;

export default function SyncStatus(props: { space: SpaceView }): JSX.Element {
  const { client } = useEngine();
  const state = createMemo(() => props.space.state);
  const [shown, show] = createSignal<SpaceView["state"]>("syncing");
  createEffect(() => {
    if (state() !== "syncing") return void show(state());
    const timer = setTimeout(() => show("syncing"), shown() === "synced" ? QUIET_MS : 0);
    onCleanup(() => clearTimeout(timer));
  });

  onCleanup(syncOnWaking(client, () => untrack(state)));

  return (
    <A
      href={props.space.problems[0]?.code === "conflicts" ? "/conflicts" : "/devices"}
      class={styles.status}
      data-state={shown()}
      aria-label={t.sync.status(t.sync.state[shown()])}
      title={props.space.problems[0]?.message}
    >
      <StateIcon state={shown()} />
      {t.sync.state[shown()]}
    </A>
  );
}
