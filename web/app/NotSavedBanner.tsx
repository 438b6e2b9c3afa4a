import { createSignal, Show, type JSX } from "solid-js";
import type { StorageFault } from "../../worker/protocol/client/index.ts";
import { useEngine } from "../client/engine.ts";
import { explain } from "../client/explain.ts";
import { t } from "../strings/index.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { toastFailure } from "../ui/toast.ts";
import { rescue } from "./rescue.ts";

export function NotSavedBanner(props: { fault: StorageFault; class?: string }): JSX.Element {
  const { client } = useEngine();
  const [retrying, setRetrying] = createSignal(false);
  const inMemory = (): boolean => props.fault.sessionIds.length > 0;

  async function retry(): Promise<void> {
    setRetrying(true);
    await toastFailure(client.submit("storage.retry", {}));
    setRetrying(false);
  }

  function exportAll(): void {
    for (const sessionId of props.fault.sessionIds) void rescue(client, sessionId);
  }

  return (
    <Callout
      tone="danger"
      class={props.class}
      title={t.shell.notSaved.title}
      actions={
        <>
          <Button size="sm" busy={retrying()} onClick={() => void retry()}>
            {t.common.tryAgain}
          </Button>
          <Show when={inMemory()}>
            <Button size="sm" onClick={exportAll}>
              {t.shell.notSaved.export}
            </Button>
          </Show>
        </>
      }
    >
      {explain(props.fault).message} {inMemory() && t.shell.notSaved.text}
    </Callout>
  );
}
