import { createMemo, createSignal, Show, type JSX } from "solid-js";
import type {
  ContextBlock,
  ContextView,
  Divergence,
} from "../../../worker/protocol/trace-views.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { download } from "../../ui/download.ts";
import { Sheet } from "../../ui/Sheet.tsx";
import { valueOrToast } from "../../ui/toast.ts";
import { useInspector } from "./address.ts";
import { PagedList } from "./PagedList.tsx";
import { Picture } from "./RecordSheet.tsx";
import styles from "./Sheets.module.css";
import { Stepper } from "./Stepper.tsx";
import { Waiting } from "./Waiting.tsx";
import { breakText, requestText } from "./wording.ts";

/** A longer block is shown as one line until it is opened. */
const SHORT_TEXT = 600;

function Block(props: { block: ContextBlock }): JSX.Element {
  const isShort = (): boolean =>
    props.block.kind === "image" || props.block.text.length <= SHORT_TEXT;
  return (
    <details class={styles.block} open={isShort()}>
      <summary>
        <b>{t.traces.kinds[props.block.kind]}</b> {props.block.tool?.name}
        <span>{props.block.text.slice(0, SHORT_TEXT)}</span>
      </summary>
      <Show when={props.block.kind === "image"} fallback={<pre>{props.block.text}</pre>}>
        <Picture url={props.block.text} />
      </Show>
    </details>
  );
}

function Boundary(props: { change: Divergence["change"] }): JSX.Element {
  const text = t.traces.context;
  return (
    <div class={styles.boundary} data-broken={props.change !== undefined}>
      <strong>{props.change ? text.brokeHere : text.newFromHere}</strong>
      <Show when={props.change}>
        {(change) => (
          <dl>
            <dt>{text.before}</dt>
            <dd>{change().before || text.nothing}</dd>
            <dt>{text.after}</dt>
            <dd>{change().after || text.nothing}</dd>
          </dl>
        )}
      </Show>
    </div>
  );
}

function Blocks(props: {
  sessionId: string;
  view: ContextView;
  reveal?: { index: number };
}): JSX.Element {
  const { client } = useEngine();
  const [total, setTotal] = createSignal(0);
  const shared = (): number | undefined => props.view.divergence?.sharedBlocks;
  return (
    <PagedList
      label={t.traces.context.label}
      reveal={props.reveal}
      onTotal={setTotal}
      load={(page) =>
        client.query("trace.context", {
          sessionId: props.sessionId,
          sequence: props.view.request.sequence,
          ...page,
        })
      }
    >
      {(block, index) => (
        <>
          <Show when={index === shared()}>
            <Boundary change={props.view.divergence?.change} />
          </Show>
          <Block block={block()} />
          <Show
            when={index === total() - 1 && shared() === total() && props.view.divergence?.change}
          >
            {(change) => <Boundary change={change()} />}
          </Show>
        </>
      )}
    </PagedList>
  );
}

export function ContextSheet(props: { sessionId: string; sequence: number }): JSX.Element {
  const text = t.traces.context;
  const { client } = useEngine();
  const inspector = useInspector();
  const place = (): { sessionId: string; sequence: number } => ({
    sessionId: props.sessionId,
    sequence: props.sequence,
  });
  const answer = createAnswer(() => client.query("trace.request", place()));
  const [jumps, setJumps] = createSignal(0);
  /** Once asked for, it follows from one request to the next. */
  const reveal = createMemo(() =>
    jumps() > 0 ? { index: answer.value()?.divergence?.sharedBlocks ?? 0 } : undefined,
  );

  async function save(): Promise<void> {
    const name = `${props.sessionId}-context-${props.sequence}.json`;
    const all = await valueOrToast(
      client.query("trace.context", { ...place(), count: Number.MAX_SAFE_INTEGER }),
    );
    if (!all) return;
    download(name, new Blob([JSON.stringify(all.items, null, 2)], { type: "application/json" }));
  }

  function title(): string {
    const view = answer.value();
    return view ? text.title(view.request.number) : text.open;
  }

  return (
    <Sheet title={title()} class={styles.context} onClose={() => inspector.set({})}>
      <Show
        when={!answer.failure() && answer.value()}
        fallback={<Waiting failure={answer.failure()} />}
      >
        {(view) => (
          <>
            <Stepper
              previous={view().previous}
              next={view().next}
              onStep={(request) => inspector.set({ of: props.sessionId, request })}
            >
              <p>{requestText(view().request)}</p>
              <Show when={view().divergence}>
                <Button size="sm" onClick={() => setJumps(jumps() + 1)}>
                  {text.toNew}
                </Button>
              </Show>
              <Button size="sm" onClick={() => void save()}>
                {text.save}
              </Button>
            </Stepper>
            <Show when={view().request.error}>
              {(error) => <Callout tone="danger">{error()}</Callout>}
            </Show>
            <Show when={view().request.cacheBreak}>
              {(broken) => (
                <Callout tone="warning" title={t.traces.cacheBreak}>
                  {breakText(broken())}
                </Callout>
              )}
            </Show>
            <Show when={view().caveat}>{(caveat) => <Callout>{text[caveat()]}</Callout>}</Show>
            <Show when={view()} keyed>
              {(shown) => <Blocks sessionId={props.sessionId} view={shown} reveal={reveal()} />}
            </Show>
          </>
        )}
      </Show>
    </Sheet>
  );
}
