import { useNavigate, useSearchParams } from "@solidjs/router";
import Bot from "lucide-solid/icons/bot";
import { type Accessor, createMemo, createSignal, type JSX, Show } from "solid-js";
import type { AgentView } from "../../../worker/protocol/client/agents.ts";
import { DEFAULT_AGENT } from "../../../worker/protocol/summary.ts";
import { createAgents, nameOfAgent } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { project } from "../../client/project.ts";
import { t } from "../../strings/index.ts";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { readPreference, writePreference } from "../../ui/preference.ts";

export interface AgentChoice {
  all: Accessor<AgentView[]>;
  /** The last choice holds even before the engine has answered. */
  id: Accessor<string>;
  current: Accessor<AgentView | undefined>;
  choose: (agentId: string) => void;
}

/** The agent of the next conversation: the address's, or else the one last chosen here. */
export function createAgentChoice(): AgentChoice {
  const agents = createAgents(useEngine().client);
  const [search, setSearch] = useSearchParams<{ agent: string }>();
  const [chosen, setChosen] = createSignal(readPreference("agent"));
  const all = (): AgentView[] => agents.value()?.filter((one) => one.projectId === project()) ?? [];
  const id = createMemo(() => {
    const wanted = search.agent ?? chosen() ?? DEFAULT_AGENT;
    const isGone = all().length > 0 && !all().some(({ agentId }) => agentId === wanted);
    return isGone ? DEFAULT_AGENT : wanted;
  });
  return {
    all,
    id,
    current: () => all().find(({ agentId }) => agentId === id()),
    choose(agentId) {
      setChosen(agentId);
      writePreference("agent", agentId);
      setSearch({ agent: undefined }, { replace: true });
    },
  };
}

/** Shown once there is a second agent. */
export function AgentPicker(props: { choice: AgentChoice }): JSX.Element {
  const navigate = useNavigate();
  const items = (): MenuItem[] => [
    ...props.choice.all().map((agent) => ({
      label: nameOfAgent(agent),
      description: agent.description,
      checked: agent.agentId === props.choice.id(),
      onSelect: () => props.choice.choose(agent.agentId),
    })),
    { label: t.agents.manage, separated: true, onSelect: () => navigate("/agents") },
  ];
  return (
    <Show when={props.choice.all().length > 1 && props.choice.current()}>
      {(agent) => (
        <Menu
          placement="bottom-start"
          icon={Bot}
          label={t.agents.label}
          value={nameOfAgent(agent())}
          items={items()}
        />
      )}
    </Show>
  );
}
