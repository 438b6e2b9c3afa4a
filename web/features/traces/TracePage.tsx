import { useParams } from "@solidjs/router";
import { createMemo, For, Match, Show, Switch, type JSX } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { ToolUse } from "../../../worker/protocol/trace-views.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { titleOf } from "../../client/sessions.ts";
import { t } from "../../strings/index.ts";
import { useQuery } from "../../ui/address-query.ts";
import { Badge } from "../../ui/Badge.tsx";
import { formatDuration, formatMoment, formatNumber } from "../../ui/format.ts";
import { PageHeader } from "../../ui/Page.tsx";
import { Actions } from "./Actions.tsx";
import { useInspector } from "./address.ts";
import { Inspector } from "./Inspector.tsx";
import { Overview } from "./Overview.tsx";
import { PagedList } from "./PagedList.tsx";
import { Records } from "./Records.tsx";
import { createRevision } from "./revision.ts";
import { Table } from "./Table.tsx";
import styles from "./Traces.module.css";
import { Turns } from "./Turns.tsx";
import { Waiting } from "./Waiting.tsx";
import { WithSession } from "./WithSession.tsx";
import { breakText } from "./wording.ts";

const VIEWS = ["timeline", "breaks", "tools", "records"] as const;

export default function TracePage(): JSX.Element {
  const params = useParams<{ id: string }>();
  return <WithSession id={params.id}>{(session) => <Trace session={session} />}</WithSession>;
}

function Trace(props: { session: SessionSummary }): JSX.Element {
  const text = t.traces;
  const { client } = useEngine();
  const query = useQuery<"view">();
  const view = createMemo(() => VIEWS.find((one) => one === query.text("view")) ?? "timeline");
  const revision = createRevision(() => props.session);
  const answer = createAnswer(() => {
    revision();
    return client.query("trace.overview", { sessionId: props.session.id });
  });

  return (
    <>
      <PageHeader title={titleOf(props.session)} actions={<Actions session={props.session} />} />
      <div class={styles.page}>
        <Show when={answer.value()} fallback={<Waiting failure={answer.failure()} />}>
          {(overview) => (
            <>
              <Overview overview={overview()} />
              <nav class={styles.views} aria-label={text.views.label}>
                <For each={VIEWS}>
                  {(one) => (
                    <button
                      type="button"
                      aria-current={one === view()}
                      onClick={() => query.set({ view: one })}
                    >
                      {text.views[one]}
                      <Show when={one === "breaks" && overview().breaks}>
                        {(count) => <Badge tone="warning">{formatNumber(count())}</Badge>}
                      </Show>
                    </button>
                  )}
                </For>
              </nav>
              <div class={styles.view}>
                <Switch>
                  <Match when={view() === "timeline"}>
                    <Turns session={props.session} count={overview().turns} revision={revision()} />
                  </Match>
                  <Match when={view() === "breaks"}>
                    <Breaks sessionId={props.session.id} revision={revision()} />
                  </Match>
                  <Match when={view() === "tools"}>
                    <Tools uses={overview().tools} />
                  </Match>
                  <Match when={view() === "records"}>
                    <Records sessionId={props.session.id} revision={revision()} />
                  </Match>
                </Switch>
              </div>
            </>
          )}
        </Show>
      </div>
      <Inspector sessionId={props.session.id} />
    </>
  );
}

function Breaks(props: { sessionId: string; revision: number }): JSX.Element {
  const text = t.traces;
  const { client } = useEngine();
  const inspector = useInspector();
  return (
    <PagedList
      label={text.views.breaks}
      class={styles.framed}
      empty={text.noBreaks}
      revision={props.revision}
      load={(page) => client.query("trace.breaks", { sessionId: props.sessionId, ...page })}
    >
      {(step) => (
        <button
          type="button"
          class={styles.break}
          onClick={() => inspector.set({ request: step().sequence })}
        >
          <strong>{text.request(step().number)}</strong>
          <span class={styles.faint}>{formatMoment(step().start)}</span>
          <Show when={step().cacheBreak}>{(broken) => <p>{breakText(broken())}</p>}</Show>
        </button>
      )}
    </PagedList>
  );
}

function Tools(props: { uses: ToolUse[] }): JSX.Element {
  const text = t.traces;
  return (
    <Show when={props.uses.length > 0} fallback={<p class={styles.none}>{text.tools.none}</p>}>
      <Table
        label={text.views.tools}
        head={[text.tools.name, text.tools.calls, text.tools.failures, text.figures.time]}
        rows={props.uses.map(({ name, calls, failures, ms }) => [
          name,
          formatNumber(calls),
          formatNumber(failures),
          formatDuration(ms),
        ])}
      />
    </Show>
  );
}
