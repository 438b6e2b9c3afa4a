import MonitorSmartphone from "lucide-solid/icons/monitor-smartphone";
import { type JSX, Show } from "solid-js";
import type { Handover } from "../../../worker/protocol/handover.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { homesOf, useObjections } from "../elsewhere/home.ts";

/** A move that waits for a gap between turns, or that has failed. */
export function HandoverNote(props: { sessionId: string; handover: Handover }): JSX.Element {
  const say = t.handover.pending;
  const { client } = useEngine();
  const objections = useObjections(() => props.sessionId);
  const space = homesOf(client);

  function name(): string {
    const { device } = props.handover;
    if (device === space.self) return t.elsewhere.thisDevice;
    return space.homes?.find(({ id }) => id === device)?.name ?? t.elsewhere.otherDevice;
  }

  function cancel(): void {
    void toastFailure(client.submit("handover.cancel", { sessionId: props.sessionId }));
  }

  return (
    <Callout
      tone={props.handover.error ? "danger" : "info"}
      icon={props.handover.error ? undefined : MonitorSmartphone}
      title={(props.handover.error ? say.failed : say.title)(name())}
      actions={
        <Show when={!objections.now("shell")}>
          <Button size="sm" onClick={cancel}>
            {props.handover.error ? say.dismiss : say.cancel}
          </Button>
        </Show>
      }
    >
      {props.handover.error?.message ?? say.text}
    </Callout>
  );
}
