import { createMemo, For, Show, type JSX } from "solid-js";
import type { TraceRecord } from "../../../worker/protocol/trace.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { CopyButton } from "../../ui/CopyButton.tsx";
import { Sheet } from "../../ui/Sheet.tsx";
import { formatArguments } from "../chat/tool-call.ts";
import { useInspector } from "./address.ts";
import styles from "./Sheets.module.css";
import { Stepper } from "./Stepper.tsx";
import { Waiting } from "./Waiting.tsx";

/** Only what the trace itself holds is drawn, so that reading one never reaches a network. */
export function Picture(props: { url: string }): JSX.Element {
  return (
    <Show when={props.url.startsWith("data:image/")} fallback={<pre>{props.url}</pre>}>
      <img src={props.url} alt={t.traces.kinds.image} />
    </Show>
  );
}

function contentOf({ type, payload }: TraceRecord): {
  name: string;
  text?: string;
  images?: string[];
} {
  const { kinds } = t.traces;
  if (type === "session_meta") return { name: kinds.system, text: payload.system_prompt };
  switch (payload.type) {
    case "text":
      return { name: kinds[payload.role], text: payload.text };
    case "thinking":
      return { name: kinds.thinking, text: payload.thinking };
    case "image_url":
      return { name: kinds.image, images: [payload.image_url] };
    case "tool_call":
      return { name: `${kinds.call}: ${payload.name}`, text: formatArguments(payload.arguments) };
    case "tool_call_output":
      return { name: kinds.result, text: payload.output, images: payload.images };
    default:
      return { name: payload.type };
  }
}

function RecordBody(props: { sessionId: string; sequence: number }): JSX.Element {
  const { client } = useEngine();
  const inspector = useInspector();
  const answer = createAnswer(() =>
    client.query("trace.record", { sessionId: props.sessionId, sequence: props.sequence }),
  );
  return (
    <Show
      when={!answer.failure() && answer.value()}
      keyed
      fallback={<Waiting failure={answer.failure()} />}
    >
      {(record) => {
        const { name, text, images } = contentOf(record);
        return (
          <section class={styles.record}>
            <header>
              <h3>{name}</h3>
              <Show
                when={
                  record.type === "event_msg" &&
                  record.payload.type === "request_begin" &&
                  record.copy !== "kept"
                }
              >
                <Button
                  size="sm"
                  onClick={() => inspector.set({ of: props.sessionId, request: props.sequence })}
                >
                  {t.traces.context.open}
                </Button>
              </Show>
              <CopyButton text={text ?? JSON.stringify(record)} />
            </header>
            <Show when={text}>
              <pre>{text}</pre>
            </Show>
            <For each={images}>{(url) => <Picture url={url} />}</For>
            <details open={!text && !images}>
              <summary>{t.traces.raw}</summary>
              <pre>{JSON.stringify(record, null, 2)}</pre>
            </details>
          </section>
        );
      }}
    </Show>
  );
}

export function RecordSheet(props: { sessionId: string; sequence: number }): JSX.Element {
  const { sessions } = useEngine();
  const inspector = useInspector();
  const shown = createMemo(() =>
    [props.sequence, inspector.number("result")].filter((one) => one !== undefined),
  );
  const ifStored = (sequence: number): number | undefined =>
    sequence >= 0 && sequence < (sessions.get(props.sessionId)?.length ?? 0) ? sequence : undefined;
  return (
    <Sheet
      title={t.traces.record(props.sequence)}
      class={styles.sheet}
      onClose={() => inspector.set({})}
    >
      <Stepper
        previous={ifStored(props.sequence - 1)}
        next={ifStored(props.sequence + 1)}
        onStep={(record) => inspector.set({ of: props.sessionId, record })}
      />
      <For each={shown()}>
        {(sequence) => <RecordBody sessionId={props.sessionId} sequence={sequence} />}
      </For>
    </Sheet>
  );
}
