import { A } from "@solidjs/router";
import Activity from "lucide-solid/icons/activity";
import { createMemo, For, Match, Show, Switch, type JSX } from "solid-js";
import { Virtualizer } from "virtua/solid";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { createAgentNames } from "../../client/agents.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { useQuery } from "../../ui/address-query.ts";
import { ButtonLink } from "../../ui/Button.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { Input } from "../../ui/Field.tsx";
import { PageHeader } from "../../ui/Page.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { traceHref } from "./address.ts";
import { Choice } from "./Choice.tsx";
import { passes, underDays } from "./listing.ts";
import { RecordLine } from "./Records.tsx";
import { SearchField } from "./SearchField.tsx";
import { SessionLine } from "./SessionLine.tsx";
import styles from "./Traces.module.css";
import { Waiting } from "./Waiting.tsx";

const MAX_HITS = 50;

export default function TracesPage(): JSX.Element {
  const text = t.traces;
  const { client, sessions } = useEngine();
  const nameOf = createAgentNames(client);
  const query = useQuery<"q" | "agent" | "from" | "to">();
  const words = createMemo(() => query.text("q").trim());
  const agentIds = createMemo(() =>
    [...new Set(sessions.shown().map(({ agentId }) => agentId))].sort(),
  );
  const passing = createMemo(() => {
    const filter = { agentId: query.text("agent"), from: query.text("from"), to: query.text("to") };
    return sessions.shown().filter((session) => passes(session, filter));
  });
  const lines = createMemo(() => underDays(passing()));

  return (
    <>
      <PageHeader title={text.title} />
      <div class={styles.browser}>
        <Switch>
          <Match when={!sessions.loaded()}>
            <Loading />
          </Match>
          <Match when={sessions.shown().length === 0}>
            <EmptyState
              icon={Activity}
              title={text.emptyTitle}
              actions={<ButtonLink href="/">{text.start}</ButtonLink>}
            >
              {text.emptyText}
            </EmptyState>
          </Match>
          <Match when={true}>
            <div class={styles.filters}>
              <SearchField
                label={text.search}
                value={query.text("q")}
                onSearch={(q) => query.set({ q })}
              />
              <Choice
                label={text.agent}
                value={query.text("agent")}
                options={[
                  ["", text.allAgents],
                  ...agentIds().map((id): [string, string] => [id, nameOf(id)]),
                ]}
                onChange={(agent) => query.set({ agent })}
              />
              <For each={["from", "to"] as const}>
                {(end) => (
                  <label class={styles.date}>
                    {text[end]}
                    <Input
                      type="date"
                      value={query.text(end)}
                      onChange={({ target }) => query.set({ [end]: target.value })}
                    />
                  </label>
                )}
              </For>
            </div>
            <div class={styles.list}>
              <Show
                when={words()}
                keyed
                fallback={
                  <Show
                    when={lines().length > 0}
                    fallback={<p class={styles.none}>{text.noMatch}</p>}
                  >
                    <Virtualizer data={lines()}>
                      {(line) =>
                        typeof line === "string" ? (
                          <Day day={line} />
                        ) : (
                          <SessionLine session={line} agent={nameOf(line.agentId)} />
                        )
                      }
                    </Virtualizer>
                  </Show>
                }
              >
                {(searched) => <Hits words={searched} among={passing()} nameOf={nameOf} />}
              </Show>
            </div>
          </Match>
        </Switch>
      </div>
    </>
  );
}

function Day(props: { day: string }): JSX.Element {
  return (
    <h2 class={styles.day}>
      {new Date(`${props.day}T12:00`).toLocaleDateString(t.common.locale, { dateStyle: "full" })}
    </h2>
  );
}

function Hits(props: {
  words: string;
  among: SessionSummary[];
  nameOf: (agentId: string) => string;
}): JSX.Element {
  const text = t.traces;
  const { client, sessions } = useEngine();
  // A running session moves often, and should not start the search again each time.
  const sessionIds = createMemo(() => props.among.map(({ id }) => id), [], {
    equals: (a, b) => a.toSorted().join() === b.toSorted().join(),
  });
  const answer = createAnswer(() =>
    client.query("trace.search", { text: props.words, sessionIds: sessionIds(), limit: MAX_HITS }),
  );
  const hrefOf = (sessionId: string, more = {}): string =>
    traceHref(sessionId, { view: "records", q: props.words, ...more });

  return (
    <Show
      when={answer.value()}
      fallback={<Waiting label={text.searching} failure={answer.failure()} />}
    >
      {(hits) => (
        <>
          <For each={hits()} fallback={<p class={styles.none}>{text.noMatch}</p>}>
            {({ sessionId, rows, hasMore }) => (
              <article class={styles.hit}>
                <Show when={sessions.get(sessionId)}>
                  {(session) => (
                    <SessionLine session={session()} agent={props.nameOf(session().agentId)} />
                  )}
                </Show>
                <For each={rows}>
                  {(row) => (
                    <A class={styles.record} href={hrefOf(sessionId, { record: row.sequence })}>
                      <RecordLine row={row} />
                    </A>
                  )}
                </For>
                <Show when={hasMore}>
                  <A class={styles.more} href={hrefOf(sessionId)}>
                    {text.allMatches}
                  </A>
                </Show>
              </article>
            )}
          </For>
          <Show when={hits().length === MAX_HITS}>
            <p class={styles.none}>{text.firstHits(MAX_HITS)}</p>
          </Show>
        </>
      )}
    </Show>
  );
}
