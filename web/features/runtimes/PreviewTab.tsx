import Globe from "lucide-solid/icons/globe";
import RotateCw from "lucide-solid/icons/rotate-cw";
import { createMemo, createSignal, For, type JSX, Show } from "solid-js";
import type { DevServer } from "../../../worker/protocol/container.ts";
import { runnerIdOf } from "../../../worker/protocol/runner-runtime.ts";
import { WEBCONTAINER } from "../../../worker/protocol/runtime-offers.ts";
import { t } from "../../strings/index.ts";
import { IconButton } from "../../ui/Button.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { Input, Select } from "../../ui/Field.tsx";
import type { TabProps } from "../panel/tabs.ts";
import { faultOf, useOffer } from "./offers.ts";
import { previewAddress } from "./preview-address.ts";
import styles from "./PreviewTab.module.css";

/** No navigation of the app's own tab, and no way out of these limits through a popup. */
const SANDBOX = "allow-scripts allow-same-origin allow-forms allow-modals allow-downloads";

export default function PreviewTab(props: TabProps): JSX.Element {
  const text = t.runtimes.preview;
  const offer = useOffer(() => props.session.runtime);
  const [chosenPort, setChosenPort] = createSignal<number>();
  const [path, setPath] = createSignal("/");
  const [visit, setVisit] = createSignal({ path: "/" });

  const servers = (): DevServer[] => offer()?.servers ?? [];
  const server = (): DevServer | undefined =>
    servers().find(({ port }) => port === chosenPort()) ?? servers().at(-1);
  const serverUrl = createMemo(() => server()?.url ?? "");
  /** A new one makes a new frame, which is the only way to reload another origin's. */
  const page = createMemo(() => {
    const url = previewAddress(serverUrl(), visit().path, location.origin);
    return url ? { url } : undefined;
  });

  function go(event: SubmitEvent): void {
    event.preventDefault();
    setVisit({ path: path() });
  }

  function empty(): { title: string; text: string } {
    if (runnerIdOf(props.session.runtime)) return text.onRunner;
    const fault = faultOf(offer());
    if (fault) return { title: text.needsContainer.title, text: fault };
    return props.session.runtime === WEBCONTAINER ? text.empty : text.needsContainer;
  }

  return (
    <Show
      when={server()}
      fallback={
        <EmptyState icon={Globe} title={empty().title}>
          {empty().text}
        </EmptyState>
      }
    >
      {(shown) => (
        <>
          <form class={styles.bar} onSubmit={go}>
            <Select
              aria-label={text.server}
              onChange={(event) => setChosenPort(Number(event.currentTarget.value))}
            >
              <For each={servers()}>
                {(one) => (
                  <option value={one.port} selected={one.port === shown().port}>
                    {text.port(one.port)}
                  </option>
                )}
              </For>
            </Select>
            <Input
              aria-label={text.path}
              spellcheck={false}
              autocapitalize="off"
              value={path()}
              onInput={(event) => setPath(event.currentTarget.value)}
            />
            <IconButton type="submit" size="sm" icon={RotateCw} label={text.reload} />
          </form>
          <Show when={page()} keyed>
            {(target) => (
              <iframe
                class={styles.frame}
                title={text.frame(shown().port)}
                sandbox={SANDBOX}
                allow="cross-origin-isolated"
                src={target.url}
              />
            )}
          </Show>
        </>
      )}
    </Show>
  );
}
