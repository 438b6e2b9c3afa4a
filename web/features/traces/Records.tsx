import { createMemo, createSignal, Show, type JSX } from "solid-js";
import { RECORD_KINDS, type RecordRow } from "../../../worker/protocol/trace-views.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { useQuery } from "../../ui/address-query.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Toggle } from "../../ui/Toggle.tsx";
import { useInspector } from "./address.ts";
import { Choice } from "./Choice.tsx";
import { PagedList } from "./PagedList.tsx";
import { SearchField } from "./SearchField.tsx";
import styles from "./Traces.module.css";

export function RecordLine(props: { row: RecordRow }): JSX.Element {
  const text = t.traces;
  return (
    <>
      <span class={styles.type} data-kind={props.row.kind} data-failed={props.row.failed}>
        {props.row.type === "text" ? text.kinds[props.row.kind] : props.row.type}
      </span>
      <span class="truncate">
        {props.row.excerpt[0]}
        <Show when={props.row.excerpt[1]}>{(match) => <mark>{match()}</mark>}</Show>
        {props.row.excerpt[2]}
      </span>
      <Show when={props.row.isUndone || props.row.isCopy}>
        <Badge>{props.row.isUndone ? text.undone : text.copy}</Badge>
      </Show>
    </>
  );
}

function timeOf({ timestamp }: RecordRow): string {
  const at = new Date(timestamp);
  if (Number.isNaN(at.getTime())) return "";
  return at.toLocaleTimeString(t.common.locale, { hourCycle: "h23" });
}

export function Records(props: { sessionId: string; revision: number }): JSX.Element {
  const text = t.traces;
  const { client } = useEngine();
  const query = useQuery<"q" | "kind" | "failed">();
  const inspector = useInspector();
  const [total, setTotal] = createSignal<number>();
  const words = createMemo(() => query.text("q"));
  const kind = createMemo(() => RECORD_KINDS.find((one) => one === query.text("kind")));
  const onlyFailed = createMemo(() => query.text("failed") !== "");

  return (
    <>
      <div class={styles.filters}>
        <SearchField label={text.filter.text} value={words()} onSearch={(q) => query.set({ q })} />
        <Choice
          label={text.filter.kind}
          value={kind() ?? ""}
          options={[
            ["", text.filter.allKinds],
            ...RECORD_KINDS.map((one): [string, string] => [one, text.kinds[one]]),
          ]}
          onChange={(chosen) => query.set({ kind: chosen })}
        />
        <Toggle
          label={text.filter.failed}
          checked={onlyFailed()}
          onChange={(on) => query.set({ failed: on ? "yes" : "" })}
        />
        <span class={styles.faint} role="status">
          {total() === undefined ? "" : text.records(total() ?? 0)}
        </span>
      </div>
      <Show when={{ text: words(), kind: kind(), onlyFailed: onlyFailed() }} keyed>
        {(filter) => (
          <PagedList
            label={text.views.records}
            class={styles.framed}
            empty={text.noMatch}
            revision={props.revision}
            onTotal={setTotal}
            load={(page) =>
              client.query("trace.records", { sessionId: props.sessionId, ...filter, ...page })
            }
          >
            {(row) => (
              <button
                type="button"
                class={styles.record}
                onClick={() => inspector.set({ record: row().sequence })}
              >
                <small>{row().sequence}</small>
                <time>{timeOf(row())}</time>
                <RecordLine row={row()} />
              </button>
            )}
          </PagedList>
        )}
      </Show>
    </>
  );
}
