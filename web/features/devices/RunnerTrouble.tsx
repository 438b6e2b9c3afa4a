import { type JSX, Show } from "solid-js";
import type { RunnerView } from "../../../worker/protocol/client/devices.ts";
import { useEngine } from "../../client/engine.ts";
import { explain } from "../../client/explain.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { toastFailure } from "../../ui/toast.ts";

/** Why a runner cannot be used and what to do, or nothing while it can. */
export function RunnerTrouble(props: { runner: RunnerView; isAwaited?: boolean }): JSX.Element {
  const say = t.devices;
  const { client } = useEngine();
  const retry = (): void =>
    void toastFailure(client.submit("runner.retry", { runner: props.runner.id }));

  return (
    <Show when={"message" in props.runner.status && props.runner.status}>
      {(status) => (
        <Show
          when={status().state === "offline"}
          fallback={
            <Callout tone="danger">
              {explain(status()).message} {say.pairAgain}
            </Callout>
          }
        >
          <Callout
            tone="warning"
            title={props.isAwaited ? say.waiting(props.runner.name) : undefined}
            actions={
              <Button size="sm" onClick={retry}>
                {say.retry}
              </Button>
            }
          >
            <p>
              {explain(status()).message} {status().code === "host_absent" && say.startAgain}{" "}
              {props.isAwaited && say.waitingText}
            </p>
          </Callout>
        </Show>
      )}
    </Show>
  );
}
