// A file in a replay is only ever shown as text or as a bitmap. A page among them does not run.
import Download from "lucide-solid/icons/download";
import { createMemo, createSignal, Match, onCleanup, Show, Switch, type JSX } from "solid-js";
import type { ReplayFile } from "../../../worker/protocol/client/bundles.ts";
import { nameOf } from "../../../worker/protocol/paths.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { download } from "../../ui/download.ts";
import { formatBytes } from "../../ui/format.ts";
import { CodeBlock } from "../../ui/markdown/CodeBlock.tsx";
import { Toggle } from "../../ui/Toggle.tsx";
import { ChangeDiff } from "../changes/ChangeDiff.tsx";
import { extensionOf, isBitmap, mediaTypeOf } from "../files/kinds.ts";
import styles from "./Replay.module.css";

const MAX_SHOWN_BYTES = 1_000_000;

export function StepFile(props: { sessionId: string; file: ReplayFile }): JSX.Element {
  const { client } = useEngine();
  const [wantsChange, setWantsChange] = createSignal(true);
  const hash = createMemo(() => props.file.now?.hash);
  const content = createAnswer(() => {
    const wanted = hash();
    return wanted
      ? client.query("replay.content", { sessionId: props.sessionId, hash: wanted })
      : undefined;
  });
  const before = (): ReplayFile["now"] => props.file.change?.before;

  return (
    <>
      <header>
        <h3 class="truncate">{props.file.path}</h3>
        <Show when={before() && hash()}>
          <Toggle
            label={t.bundles.replay.showChange}
            checked={wantsChange()}
            onChange={setWantsChange}
          />
        </Show>
      </header>
      <Show
        when={before() && (wantsChange() || !hash())}
        fallback={
          <Content
            path={props.file.path}
            bytes={content.value()}
            problem={content.failure()?.message}
          />
        }
      >
        <div class={styles.change}>
          <ChangeDiff
            sessionId={props.sessionId}
            change={{ path: props.file.path, before: before(), after: props.file.now }}
          />
        </div>
      </Show>
    </>
  );
}

/** `name` is a path in the session's scratchpad, which has no history. */
export function AttachedFile(props: { sessionId: string; name: string }): JSX.Element {
  const { client } = useEngine();
  const content = createAnswer(() =>
    client.query("replay.attachment", { sessionId: props.sessionId, path: props.name }),
  );
  return (
    <>
      <header>
        <h3 class="truncate">{props.name}</h3>
      </header>
      <Content path={props.name} bytes={content.value()} problem={content.failure()?.message} />
    </>
  );
}

function Content(props: { path: string; bytes?: Uint8Array; problem?: string }): JSX.Element {
  const words = t.bundles.replay;
  const size = (): number => props.bytes?.length ?? 0;
  const blob = (type: string): Blob => new Blob([new Uint8Array(props.bytes ?? [])], { type });
  const isText = (): boolean => size() <= MAX_SHOWN_BYTES && !props.bytes?.includes(0);
  const picture = createMemo(() => {
    if (!props.bytes || !isBitmap(props.path)) return undefined;
    const url = URL.createObjectURL(blob(mediaTypeOf(props.path)));
    onCleanup(() => URL.revokeObjectURL(url));
    return url;
  });

  return (
    <Switch>
      <Match when={props.problem}>
        <p role="alert">{props.problem}</p>
      </Match>
      <Match when={picture()}>{(url) => <img src={url()} alt={props.path} />}</Match>
      <Match when={props.bytes && isText()}>
        <CodeBlock
          code={new TextDecoder().decode(props.bytes)}
          language={extensionOf(props.path)}
        />
      </Match>
      <Match when={props.bytes}>
        <p>{(size() > MAX_SHOWN_BYTES ? words.tooLarge : words.notText)(formatBytes(size()))}</p>
        <Button
          size="sm"
          icon={Download}
          onClick={() => download(nameOf(props.path), blob("application/octet-stream"))}
        >
          {words.download}
        </Button>
      </Match>
    </Switch>
  );
}
