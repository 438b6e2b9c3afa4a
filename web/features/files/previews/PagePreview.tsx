import { createEffect, createMemo, createSignal, on, onCleanup, Show, type JSX } from "solid-js";
import { attempt, type Result } from "../../../../worker/protocol/failure.ts";
import { nameOf } from "../../../../worker/protocol/paths.ts";
import { t } from "../../../strings/index.ts";
import { Button } from "../../../ui/Button.tsx";
import { Callout } from "../../../ui/Callout.tsx";
import frameUrl from "../../../ui/frame.html?url&no-inline";
import { Loading } from "../../../ui/Spinner.tsx";
import { createPoll } from "../poll.ts";
import viewerStyles from "../Viewer.module.css";
import { assemble } from "./assemble.ts";
import type { PreviewProps } from "./index.ts";
import styles from "./Previews.module.css";
import { serveGuest } from "./serve-guest.ts";
import { Site } from "./site.ts";

const LISTED = 3;

interface Assembled {
  html: string;
  site: Site;
  network: boolean;
}

/**
 * Shows HTML on an origin of its own, with no network unless the person allows it. A `document`
 * has no scripts and takes the app's colours.
 */
export default function PagePreview(props: PreviewProps & { document?: boolean }): JSX.Element {
  const text = t.files.page;
  const source = createMemo(() => props.text);
  const [network, setNetwork] = createSignal(false);
  const [result, setResult] = createSignal<Result<Assembled>>();
  const [blocked, setBlocked] = createSignal<string[]>([]);
  const [missing, setMissing] = createSignal<string[]>([]);
  let latest: Site | undefined;
  let scrollTop = 0;

  async function render(): Promise<void> {
    const site = (latest = new Site(props.files, props.path));
    const [html, allowed] = [source(), network()];
    const made = await attempt(() => assemble(html, site, scrollTop));
    if (site !== latest) return;
    setBlocked([]);
    setMissing([...site.missing]);
    setResult(made.ok ? { ok: true, value: { html: made.value, site, network: allowed } } : made);
  }

  createEffect(on([source, network], () => void render()));
  createPoll(
    async () => {
      if (await latest?.isStale()) await render();
    },
    () => props.active,
  );

  function frame(assembled: Assembled): JSX.Element {
    const { html, site, network: allowed } = assembled;
    const { port1, port2 } = new MessageChannel();
    const title = text.title(nameOf(props.path));
    const stop = serveGuest(port1, site, {
      onScroll: (top) => (scrollTop = top),
      onRead: () => setMissing([...site.missing]),
      onBlocked(host) {
        if (!allowed) setBlocked((hosts) => [...new Set([...hosts, host])].slice(0, LISTED));
      },
    });
    onCleanup(stop);
    return (
      <iframe
        class={styles.page}
        data-document={props.document}
        title={title}
        src={frameUrl}
        onLoad={({ currentTarget: element }) => {
          const { colorScheme } = getComputedStyle(element);
          const message = { html, title, colorScheme, network: allowed };
          element.contentWindow?.postMessage(message, location.origin, [port2]);
        }}
      />
    );
  }

  const notice = (message: string): JSX.Element => (
    <Callout class={viewerStyles.notice} tone="danger">
      {message}
    </Callout>
  );

  return (
    <>
      <Show when={blocked().length > 0}>
        <Callout
          class={viewerStyles.notice}
          actions={
            <Button size="sm" onClick={() => setNetwork(true)}>
              {text.allow}
            </Button>
          }
        >
          {text.blocked(blocked())} {props.document ? "" : text.blockedRisk}
        </Callout>
      </Show>
      <Show when={result()} keyed fallback={<Loading />}>
        {(made) => (made.ok ? frame(made.value) : notice(made.error.message))}
      </Show>
      <Show when={missing().length > 0}>
        <p class={styles.footer}>{text.missing(missing().slice(0, LISTED))}</p>
      </Show>
    </>
  );
}
