import { createSignal, For, type JSX, onMount, Show } from "solid-js";
import type { RunnerView } from "../../../worker/protocol/client/devices.ts";
import type { Stranger } from "../../../worker/protocol/client/handover.ts";
import type { Result } from "../../../worker/protocol/failure.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { FormDialog } from "../../ui/FormDialog.tsx";
import { suggestDeviceName } from "../devices/device-name.ts";
import styles from "../devices/Devices.module.css";

/** Rows for the devices that sync with this one, and that a runner does not know. */
export function Strangers(props: { runner: RunnerView; onChange: () => void }): JSX.Element {
  const say = t.handover.introduce;
  const { client } = useEngine();
  const [strangers, setStrangers] = createSignal<Stranger[]>([]);
  const [chosen, setChosen] = createSignal<Stranger>();

  // The runner's own list, above these rows, shows a failure.
  onMount(() => {
    void client
      .query("handover.strangers", { runner: props.runner.id })
      .then((result) => setStrangers(result.ok ? result.value : []));
  });

  async function introduce({ id: member }: Stranger): Promise<Result<unknown>> {
    const place = { runner: props.runner.id, name: suggestDeviceName(navigator.userAgent) };
    const result = await client.submit("handover.introduce", { ...place, member });
    if (result.ok) props.onChange();
    return result;
  }

  return (
    <For each={strangers()}>
      {(stranger) => (
        <li class={styles.heading}>
          <div class={styles.device}>
            <span class="truncate">{stranger.name}</span>
            <p>{say.unknown}</p>
          </div>
          <Button class={styles.menu} size="sm" onClick={() => setChosen(stranger)}>
            {say.confirm}
          </Button>
          <Show when={chosen() === stranger}>
            <FormDialog
              title={say.title(stranger.name, props.runner.name)}
              submitLabel={say.confirm}
              submit={() => introduce(stranger)}
              onClose={() => setChosen(undefined)}
            >
              <p>{say.text(stranger.rights)}</p>
              <p>{t.handover.notes.holds}</p>
            </FormDialog>
          </Show>
        </li>
      )}
    </For>
  );
}
