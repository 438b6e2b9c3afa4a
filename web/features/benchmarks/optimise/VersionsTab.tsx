import { createMemo, createSignal, Index, Show, type JSX } from "solid-js";
import type { AgentRef } from "../../../../worker/protocol/agent-ref.ts";
import { followAgents } from "../../../client/agents.ts";
import { useEngine } from "../../../client/engine.ts";
import { t } from "../../../strings/index.ts";
import { Badge } from "../../../ui/Badge.tsx";
import { Button, ButtonLink } from "../../../ui/Button.tsx";
import { Callout } from "../../../ui/Callout.tsx";
import { Card, CardList } from "../../../ui/Card.tsx";
import { FailureNote } from "../../../ui/FailureNote.tsx";
import shared from "../../agents/Agents.module.css";
import { benchmarkHref } from "../address.ts";
import { Chooser } from "../fields.tsx";
import type { BenchmarkTabProps } from "../tabs.ts";
import { byVersion, haveSameCases, modelOf, type VersionRow } from "./by-version.ts";
import styles from "./Optimise.module.css";
import { rollBack } from "./roll-back.ts";
import { measuresOf, VersionCharts } from "./VersionCharts.tsx";
import { VersionDiff } from "./VersionDiff.tsx";

export default function VersionsTab(props: BenchmarkTabProps): JSX.Element {
  const text = t.optimise.versions;
  const { client } = useEngine();
  const agent = (): AgentRef => ({
    projectId: props.benchmark.projectId,
    agentId: props.benchmark.agentId,
  });
  const versions = followAgents(client, () => client.query("version.list", { agent: agent() }));
  const [chosenModel, chooseModel] = createSignal<string>();
  const [restoring, setRestoring] = createSignal<number>();

  const models = createMemo(() => [
    ...new Set(props.scoreboard.evaluations.map(modelOf).reverse()),
  ]);
  const model = (): string | undefined => chosenModel() ?? models()[0];
  const rows = createMemo(() =>
    byVersion(versions.value() ?? [], props.scoreboard.evaluations, model()),
  );
  const measured = createMemo(() =>
    rows()
      .flatMap(({ evaluation }) => evaluation ?? [])
      .reverse(),
  );
  const present = (): VersionRow | undefined => rows().find(({ isPresent }) => isPresent);
  const stored = (): number[] => versions.value()?.map(({ version }) => version) ?? [];
  const actionFor = (version: number): string =>
    version < (present()?.version ?? 0) ? text.rollBack : text.restore;

  function restore(snapshot: string, version: number): void {
    setRestoring(version);
    void rollBack(client, agent(), snapshot, version).finally(() => setRestoring(undefined));
  }

  return (
    <div class={shared.stack}>
      <FailureNote failure={versions.failure()} />
      <Show when={models().length > 1}>
        <Chooser
          label={text.model}
          value={model() ?? ""}
          options={models().map((value) => ({ value, label: value }))}
          onChange={chooseModel}
        />
      </Show>
      <Show
        when={present()?.evaluation ?? measured().at(-1)}
        fallback={<Callout>{text.noScores}</Callout>}
      >
        {(shown) => <VersionCharts evaluations={measured()} shown={shown()} />}
      </Show>
      <Show when={!haveSameCases(measured())}>
        <Callout tone="warning">{text.edited}</Callout>
      </Show>
      <CardList>
        <Index each={rows()}>
          {(row) => (
            <Card
              title={text.name(row().version)}
              badges={row().isPresent && <Badge tone="accent">{text.present}</Badge>}
              actions={
                <>
                  <Show when={row().evaluation}>
                    {(one) => (
                      <ButtonLink
                        size="sm"
                        variant="ghost"
                        href={benchmarkHref(props.benchmark, "results", { evaluation: one().id })}
                      >
                        {text.results(row().version)}
                      </ButtonLink>
                    )}
                  </Show>
                  <Show when={row().snapshot}>
                    {(snapshot) => (
                      <Button
                        size="sm"
                        busy={restoring() === row().version}
                        aria-label={text.goTo(actionFor(row().version), row().version)}
                        onClick={() => restore(snapshot(), row().version)}
                      >
                        {actionFor(row().version)}
                      </Button>
                    )}
                  </Show>
                </>
              }
            >
              <Show when={row().title}>
                <p dir="auto">{row().title}</p>
              </Show>
              <p class={styles.muted}>{figuresOf(row())}</p>
            </Card>
          )}
        </Index>
      </CardList>
      <Show when={stored().length > 1} fallback={<p class={styles.muted}>{text.single}</p>}>
        <VersionDiff agent={agent()} versions={stored()} />
      </Show>
    </div>
  );
}

function figuresOf({ evaluation }: VersionRow): string {
  if (!evaluation) return t.optimise.versions.unmeasured;
  return measuresOf([evaluation])
    .map(({ name, describe }) => `${name} ${describe(evaluation)}`)
    .join(" · ");
}
