import { useNavigate } from "@solidjs/router";
import Bot from "lucide-solid/icons/bot";
import Forward from "lucide-solid/icons/forward";
import Settings from "lucide-solid/icons/settings";
import SlidersHorizontal from "lucide-solid/icons/sliders-horizontal";
import { createSignal, lazy, Show, Suspense, type JSX } from "solid-js";
import { DEFAULT_AGENT, type SessionSummary } from "../../../worker/protocol/summary.ts";
import { createAgents, nameOfAgent } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { valueOrToast } from "../../ui/toast.ts";
import { useObjections } from "../elsewhere/home.ts";
import { agentHref } from "./address.ts";
import styles from "./ChatAgent.module.css";

const ChatSettings = lazy(() => import("./ChatSettings.tsx"));

/** In a conversation's header: whose it is, its settings, and the agents that could take it over. */
export function ChatAgent(props: { session: SessionSummary }): JSX.Element {
  const text = t.agents;
  const { client } = useEngine();
  const navigate = useNavigate();
  const agents = createAgents(client);
  const objections = useObjections(() => props.session.id);
  const [isOpen, setOpen] = createSignal(false);

  function name(): string | undefined {
    const own = agents.value()?.find(({ agentId }) => agentId === props.session.agentId);
    return own && own.agentId !== DEFAULT_AGENT ? own.name : undefined;
  }

  async function handOver(to: string): Promise<void> {
    const next = await valueOrToast(
      client.submit("session.handOver", { sessionId: props.session.id, to }),
    );
    if (next) navigate(`/chat/${next.id}`);
  }

  const items = (): MenuItem[] => [
    {
      label: text.settings,
      icon: Settings,
      onSelect: () => navigate(agentHref(props.session.agentId)),
    },
    { label: text.chat.title, icon: SlidersHorizontal, onSelect: () => setOpen(true) },
    ...(agents.value() ?? [])
      .filter(({ agentId }) => agentId !== props.session.agentId)
      .map((agent, at) => ({
        label: text.handOver(nameOfAgent(agent)),
        icon: Forward,
        separated: at === 0,
        onSelect: () => void handOver(agent.agentId),
      })),
  ];

  return (
    <>
      <Menu
        class={styles.menu}
        icon={Bot}
        label={text.label}
        value={name()}
        items={items()}
        objection={objections.now("shell")}
      />
      <Show when={isOpen()}>
        <Suspense>
          <ChatSettings sessionId={props.session.id} onClose={() => setOpen(false)} />
        </Suspense>
      </Show>
    </>
  );
}
