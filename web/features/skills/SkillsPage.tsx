import { useSearchParams } from "@solidjs/router";
import { createMemo, Index, Match, Show, Switch, type JSX } from "solid-js";
import type { AgentRef } from "../../../worker/protocol/agent-ref.ts";
import type { AgentView } from "../../../worker/protocol/client/agents.ts";
import { DEFAULT_AGENT } from "../../../worker/protocol/summary.ts";
import { createAgents, nameOfAgent } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Callout } from "../../ui/Callout.tsx";
import { Select } from "../../ui/Field.tsx";
import { Page } from "../../ui/Page.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import styles from "./Skills.module.css";
import SkillsTab from "./SkillsTab.tsx";

export default function SkillsPage(): JSX.Element {
  const agents = createAgents(useEngine().client);
  const [params, setParams] = useSearchParams<{ agent?: string }>();
  const all = (): AgentView[] => agents.value() ?? [];
  const chosen = createMemo<AgentRef | undefined>(
    () => all().find(({ agentId }) => agentId === (params.agent ?? DEFAULT_AGENT)) ?? all()[0],
    undefined,
    { equals: (a, b) => a?.agentId === b?.agentId && a?.projectId === b?.projectId },
  );

  const picker = (
    <Show when={all().length > 1}>
      <Select
        class={styles.agent}
        aria-label={t.skills.agent}
        onChange={({ currentTarget }) =>
          setParams({ agent: currentTarget.value }, { replace: true })
        }
      >
        <Index each={all()}>
          {(one) => (
            <option value={one().agentId} selected={one().agentId === chosen()?.agentId}>
              {nameOfAgent(one())}
            </option>
          )}
        </Index>
      </Select>
    </Show>
  );

  return (
    <Page title={t.skills.title} actions={picker}>
      <Switch fallback={<Loading />}>
        <Match when={agents.failure()}>
          {(failure) => <Callout tone="danger">{failure().message}</Callout>}
        </Match>
        <Match when={chosen()} keyed>
          {({ projectId, agentId }) => <SkillsTab agent={{ projectId, agentId }} />}
        </Match>
      </Switch>
    </Page>
  );
}
