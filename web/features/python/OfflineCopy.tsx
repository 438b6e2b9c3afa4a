import { createSignal, Match, onMount, Switch, type JSX } from "solid-js";
import { attempt } from "../../../worker/protocol/failure.ts";
import {
  isPyodideStored,
  loadPyodideFiles,
  PYODIDE_BYTES,
  removePyodide,
} from "../../sandbox/supplies/pyodide-files.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { formatBytes } from "../../ui/format.ts";
import { toastFailure } from "../../ui/toast.ts";
import shared from "../pwa/sections.module.css";

/** Whether Python itself is stored, and the way to store it ahead of need. */
export function OfflineCopy(): JSX.Element {
  const text = t.python;
  const size = formatBytes(PYODIDE_BYTES);
  const [stored, setStored] = createSignal<boolean>();
  /** Set only during a download. */
  const [received, setReceived] = createSignal<number>();
  const [fault, setFault] = createSignal<string>();

  async function check(): Promise<boolean> {
    return setStored(await isPyodideStored().catch(() => false));
  }

  async function store(): Promise<void> {
    setReceived(0);
    const ended = new AbortController();
    const count = (bytes: number): unknown =>
      setReceived((sum) => (sum === undefined ? sum : sum + bytes));
    const result = await attempt(() => loadPyodideFiles(ended, count));
    // When one file fails, the others are still arriving.
    ended.abort();
    const isKept = await check();
    setFault(result.ok ? (isKept ? undefined : text.notKept) : result.error.message);
    setReceived(undefined);
  }

  onMount(() => void check());

  return (
    <Switch>
      <Match when={received() !== undefined}>
        <label class={shared.usage}>
          {text.progress(formatBytes(received() ?? 0), size)}
          <progress value={received()} max={PYODIDE_BYTES} />
        </label>
      </Match>
      <Match when={stored()}>
        <Callout
          tone="success"
          actions={
            <Button size="sm" onClick={() => void toastFailure(attempt(removePyodide)).then(check)}>
              {text.removeCopy}
            </Button>
          }
        >
          {text.stored}
        </Callout>
      </Match>
      <Match when={stored() === false}>
        <Callout
          tone={fault() ? "danger" : "info"}
          actions={
            <Button size="sm" onClick={() => void store()}>
              {text.store}
            </Button>
          }
        >
          {fault() ?? text.notStored(size)}
        </Callout>
      </Match>
    </Switch>
  );
}
