import { Match, Show, Switch, type JSX } from "solid-js";
import type { ScheduleDevice, ScheduleView } from "../../../worker/protocol/client/schedules.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import type { MoveHere } from "./MoveHere.tsx";
import { approveOnRunner, moveTo } from "./moving.ts";

/** What keeps a schedule that belongs to another device from running, and the way on. */
export function DeviceNotes(props: {
  schedule: ScheduleView;
  device: ScheduleDevice;
  here: MoveHere;
}): JSX.Element {
  const say = t.schedules.device;
  const { client } = useEngine();
  const action = (label: string, run: () => unknown): JSX.Element => (
    <Show when={props.device.canMove}>
      <Button size="sm" onClick={() => void run()}>
        {label}
      </Button>
    </Show>
  );
  const takeOver = (): JSX.Element => action(say.takeOver, props.here.takeOver);

  return (
    <Switch>
      <Match when={props.device.isGone}>
        <Callout tone="warning" actions={takeOver()}>
          {say.gone(props.device.name)}
        </Callout>
      </Match>
      <Match when={props.device.movingTo}>
        {(heir) => (
          <Callout
            actions={
              <>
                <Show when={!props.schedule.fields.session_id}>
                  {action(t.common.cancel, () => moveTo(client, props.schedule, props.device.id))}
                </Show>
                {takeOver()}
              </>
            }
          >
            {say.moving(props.device.name, heir().name)}
          </Callout>
        )}
      </Match>
      <Match when={props.schedule.status === "unapproved"}>
        <Callout
          tone="warning"
          actions={
            <Show
              when={props.device.kind === "runner"}
              fallback={
                <Show when={!props.schedule.fields.session_id}>
                  {action(say.approveHere, props.here.request)}
                </Show>
              }
            >
              {action(t.schedules.approve, () =>
                approveOnRunner(props.schedule, { member: props.device.id }),
              )}
            </Show>
          }
        >
          {say.unapproved(props.device.name)}
        </Callout>
      </Match>
    </Switch>
  );
}
