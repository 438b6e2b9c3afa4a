// What a conversation shows of the runner that it is on.
import Laptop from "lucide-solid/icons/laptop";
import { type JSX, Show } from "solid-js";
import type { RunnerView } from "../../../worker/protocol/client/devices.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { ButtonLink } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import styles from "./Devices.module.css";
import { TONES, useDevices } from "./runners.ts";
import { RunnerTrouble } from "./RunnerTrouble.tsx";

export function RunnerBadge(props: { id: string }): JSX.Element {
  const say = t.devices;
  const devices = useDevices();
  const runner = (): RunnerView | undefined => devices.runners?.find(({ id }) => id === props.id);
  const state = (): RunnerView["status"]["state"] => runner()?.status.state ?? "refused";
  const name = (): string => runner()?.name ?? say.unknownRunner;
  return (
    <Show when={devices.runners}>
      <Badge tone={TONES[state()]} title={say.badge(name(), say.status[state()])}>
        <Laptop />
        <span class={`truncate ${styles.badgeName}`}>{name()}</span>
        <span class={state() === "online" ? "visually-hidden" : styles.badgeState}>
          · {say.status[state()]}
        </span>
      </Badge>
    </Show>
  );
}

export function RunnerNote(props: { id: string; isAwaited?: boolean }): JSX.Element {
  const devices = useDevices();
  const openDevices = (): JSX.Element => (
    <ButtonLink href="/devices" size="sm">
      {t.devices.title}
    </ButtonLink>
  );
  return (
    <Show when={devices.runners}>
      <Show
        when={devices.runners?.find(({ id }) => id === props.id)}
        fallback={
          <Callout tone="warning" actions={openDevices()}>
            {t.devices.gone}
          </Callout>
        }
      >
        {(runner) => <RunnerTrouble runner={runner()} isAwaited={props.isAwaited} />}
      </Show>
    </Show>
  );
}
