// What was attached to a message, or shown by a tool, as the transcript draws it.
import Ban from "lucide-solid/icons/ban";
import Paperclip from "lucide-solid/icons/paperclip";
import { createSignal, For, Index, Show, type JSX } from "solid-js";
import type { Attachment } from "../../../worker/protocol/markers.ts";
import { nameOf } from "../../../worker/protocol/paths.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { ShownImage } from "../../../worker/protocol/transcript-items.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { Sheet } from "../../ui/Sheet.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { useViewing } from "../chat/transcript/viewing.ts";
import { useObjections } from "../elsewhere/home.ts";
import styles from "./Attachments.module.css";
import { RemoveButton } from "./RemoveButton.tsx";

interface SentProps {
  session: SessionSummary;
  images?: ShownImage[];
  attachments?: Attachment[];
  from: "person" | "tool";
}

export function Sent(props: SentProps): JSX.Element {
  const { openFile } = useViewing();
  const files = (): Attachment[] =>
    props.attachments?.filter(({ path }) => !props.images?.some((one) => one.path === path)) ?? [];
  return (
    <Show when={files().length > 0 || props.images?.length}>
      <ul class={styles.list} data-from={props.from} aria-label={t.composer.attachments}>
        <Index each={props.images}>
          {(image) => {
            const name = (): string => nameOf(image().path ?? t.composer.images.image);
            return (
              <Removable session={props.session} key={image().key} name={name()}>
                <Picture url={image().url} name={name()} />
              </Removable>
            );
          }}
        </Index>
        <For each={files()}>
          {({ kind, path }) => (
            <Removable session={props.session} key={path} name={nameOf(path)}>
              <button
                class={styles.file}
                title={`${t.markers.attachments[kind]}: ${path}`}
                onClick={() => openFile(path)}
              >
                <Paperclip />
                <span class="truncate">{nameOf(path)}</span>
              </button>
            </Removable>
          )}
        </For>
      </ul>
    </Show>
  );
}

/** An image at a web address is not fetched, as that would tell its host who is reading. */
function Picture(props: { url: string; name: string }): JSX.Element {
  const [enlarged, setEnlarged] = createSignal(false);
  return (
    <Show
      when={props.url.startsWith("data:image/")}
      fallback={<span class={styles.file}>{t.composer.images.elsewhere}</span>}
    >
      <button
        class={styles.picture}
        aria-label={t.composer.images.enlarge(props.name)}
        onClick={() => setEnlarged(true)}
      >
        <img src={props.url} alt={props.name} />
      </button>
      <Show when={enlarged()}>
        <Sheet title={props.name} class={styles.enlarged} onClose={() => setEnlarged(false)}>
          <img src={props.url} alt={props.name} />
        </Sheet>
      </Show>
    </Show>
  );
}

function Removable(props: {
  session: SessionSummary;
  key: string;
  name: string;
  children: JSX.Element;
}): JSX.Element {
  const { client } = useEngine();
  const { isReadOnly } = useViewing();
  const text = t.composer.images;
  const objections = useObjections(() => props.session.id);
  const [asking, setAsking] = createSignal(false);

  function remove(): void {
    const input = { sessionId: props.session.id, key: props.key };
    void toastFailure(client.submit("attachment.remove", input));
  }

  return (
    <li class={styles.item}>
      <Show
        when={!props.session.removed?.includes(props.key)}
        fallback={
          <span class={styles.file} data-removed>
            <Ban />
            <s class="truncate">{props.name}</s> {text.removed}
          </span>
        }
      >
        {props.children}
        <Show when={!isReadOnly && !objections.now("shell")}>
          <RemoveButton name={props.name} onClick={() => setAsking(true)} />
        </Show>
      </Show>
      <Show when={asking()}>
        <ConfirmDialog
          title={text.removeTitle(props.name)}
          confirmLabel={text.confirm}
          danger
          onConfirm={remove}
          onClose={() => setAsking(false)}
        >
          {text.removeText}
        </ConfirmDialog>
      </Show>
    </li>
  );
}
