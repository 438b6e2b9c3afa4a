import { useNavigate } from "@solidjs/router";
import { Show, untrack, type JSX } from "solid-js";
import { createStore } from "solid-js/store";
import { type Benchmark, MAX_RUNS } from "../../../worker/protocol/benchmarks.ts";
import type { AgentView } from "../../../worker/protocol/client/agents.ts";
import type { Result } from "../../../worker/protocol/failure.ts";
import { DEFAULT_AGENT } from "../../../worker/protocol/summary.ts";
import { nameOfAgent } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Field, Input } from "../../ui/Field.tsx";
import { FormDialog } from "../../ui/FormDialog.tsx";
import { benchmarkHref } from "./address.ts";
import { Chooser, Count } from "./fields.tsx";

interface AboutDialogProps {
  /** Left out for a new one, which is made for one of `agents`. */
  benchmark?: Benchmark;
  agents?: AgentView[];
  onClose: () => void;
}

export function AboutDialog(props: AboutDialogProps): JSX.Element {
  const text = t.benchmarks;
  const { client } = useEngine();
  const navigate = useNavigate();
  const old: Partial<Benchmark> = untrack(() => props.benchmark) ?? {};
  const { benchmarkId, agentId = DEFAULT_AGENT, title = "", description = "", runs = 3 } = old;
  const [fields, set] = createStore({ agentId, title, description, runs });

  async function save(): Promise<Result<string>> {
    const saved = await client.submit("benchmark.save", { ...fields, benchmarkId });
    if (saved.ok && !benchmarkId) {
      navigate(benchmarkHref({ agentId: fields.agentId, benchmarkId: saved.value }, "cases"));
    }
    return saved;
  }

  const line = (key: "title" | "description"): JSX.Element => (
    <Field label={text.about[key]}>
      {(control) => (
        <Input
          {...control}
          required={key === "title"}
          value={fields[key]}
          onInput={(event) => set(key, event.currentTarget.value)}
        />
      )}
    </Field>
  );

  return (
    <FormDialog
      title={benchmarkId ? text.cases.edit(title) : text.new}
      submitLabel={text.save}
      submit={save}
      onClose={props.onClose}
    >
      {line("title")}
      {line("description")}
      <Show when={(props.agents?.length ?? 0) > 1 && props.agents}>
        {(agents) => (
          <Chooser
            label={text.about.agent}
            value={fields.agentId}
            options={agents().map((one) => ({ value: one.agentId, label: nameOfAgent(one) }))}
            onChange={(id) => set("agentId", id)}
          />
        )}
      </Show>
      <Count
        label={text.about.runs}
        hint={text.about.runsHint}
        initial={runs}
        max={MAX_RUNS}
        onChange={(count) => set("runs", count)}
      />
    </FormDialog>
  );
}
