import ChartColumn from "lucide-solid/icons/chart-column";
import Download from "lucide-solid/icons/download";
import { createMemo, Show, type JSX } from "solid-js";
import { localDay } from "../../../worker/protocol/usage.ts";
import { createAgentNames } from "../../client/agents.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { project } from "../../client/project.ts";
import { titleOf } from "../../client/sessions.ts";
import { t } from "../../strings/index.ts";
import { useQuery } from "../../ui/address-query.ts";
import { Button } from "../../ui/Button.tsx";
import { download } from "../../ui/download.ts";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { PageHeader } from "../../ui/Page.tsx";
import { Choice } from "../traces/Choice.tsx";
import styles from "../traces/Traces.module.css";
import { Waiting } from "../traces/Waiting.tsx";
import { usageCsv } from "./csv.ts";
import { type Dimension, KEY_OF, type Period, PERIODS, sinceOf, timelineOf } from "./totals.ts";
import { Report } from "./Report.tsx";

const SPLITS = ["model", "agent", "purpose"] as const;

const isPeriod = (name: string): name is Period => Object.hasOwn(PERIODS, name);

export default function UsagePage(): JSX.Element {
  const text = t.usage;
  const { client, sessions } = useEngine();
  const agentName = createAgentNames(client);
  const query = useQuery<"period" | "by" | "agent" | "model">();
  const period = createMemo(() => [query.text("period")].find(isPeriod) ?? "month");
  const splitBy = createMemo(() => SPLITS.find((one) => one === query.text("by")) ?? "model");
  const spent = createMemo(() =>
    sessions.shown().reduce((sum, { spending }) => sum + spending.tokens.total, 0),
  );
  const answer = createAnswer(() => {
    spent();
    return client.query("usage.rows", {
      projectId: project(),
      since: sinceOf(period(), Date.now()),
    });
  });
  const rows = createMemo(() => {
    const chosen = (["agent", "model"] as const).filter((one) => query.text(one));
    return (
      answer
        .value()
        ?.filter((row) => chosen.every((one) => KEY_OF[one](row) === query.text(one))) ?? []
    );
  });
  const timeline = createMemo(() => timelineOf(period(), rows(), Date.now()));

  function nameOf(dimension: Dimension, key: string): string {
    const session = dimension === "session" && sessions.get(key);
    if (session) return titleOf(session);
    if (dimension === "purpose") return new Map(Object.entries(text.purposes)).get(key) ?? key;
    return dimension === "agent" ? agentName(key) : key;
  }

  function optionsOf(dimension: "agent" | "model", all: string): [string, string][] {
    const keys = new Set([
      "",
      query.text(dimension),
      ...(answer.value() ?? []).map(KEY_OF[dimension]),
    ]);
    return [...keys].sort().map((key) => [key, key ? nameOf(dimension, key) : all]);
  }

  function save(): void {
    const csv = new Blob([usageCsv(rows(), timeline().grain)], { type: "text/csv" });
    download(`floe-usage-${localDay(Date.now())}.csv`, csv);
  }

  return (
    <>
      <PageHeader
        title={text.title}
        actions={
          <Button icon={Download} disabled={rows().length === 0} onClick={save}>
            {text.exportCsv}
          </Button>
        }
      />
      <div class={styles.page}>
        <div class={styles.filters}>
          <Choice
            label={text.period}
            value={period()}
            options={Object.entries(text.periods)}
            onChange={(chosen) => query.set({ period: chosen })}
          />
          <Choice
            label={text.splitBy}
            value={splitBy()}
            options={SPLITS.map((one) => [one, text.by[one]])}
            onChange={(by) => query.set({ by })}
          />
          <Choice
            label={text.dimensions.agent}
            value={query.text("agent")}
            options={optionsOf("agent", t.traces.allAgents)}
            onChange={(agent) => query.set({ agent })}
          />
          <Choice
            label={text.dimensions.model}
            value={query.text("model")}
            options={optionsOf("model", text.allModels)}
            onChange={(model) => query.set({ model })}
          />
        </div>
        <Show
          when={answer.value() && !answer.failure()}
          fallback={<Waiting label={text.reading} failure={answer.failure()} />}
        >
          <Show
            when={rows().length > 0}
            fallback={
              <EmptyState icon={ChartColumn} title={text.emptyTitle}>
                {text.emptyText}
              </EmptyState>
            }
          >
            <Report rows={rows()} timeline={timeline()} splitBy={splitBy()} nameOf={nameOf} />
          </Show>
          <p class={styles.faint}>{text.note}</p>
        </Show>
      </div>
    </>
  );
}
