import { A } from "@solidjs/router";
import Bot from "lucide-solid/icons/bot";
import Cpu from "lucide-solid/icons/cpu";
import MessageSquare from "lucide-solid/icons/message-square";
import { createSignal, For, Show, type JSX } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { ImportReport } from "../../../worker/protocol/client/imports.ts";
import { switchProject } from "../../client/project.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import type { Icon } from "../../ui/icon.ts";
import { Section } from "../../ui/Page.tsx";
import { ProblemList } from "../../ui/ProblemList.tsx";
import { agentHref } from "../agents/address.ts";
import styles from "./Import.module.css";

const FIRST_ROWS = 8;
const SHOWN_SKIPS = 20;

interface Row {
  name: string;
  href: string;
  projectId?: string;
  detail?: string;
  isKnown?: boolean;
}

/** What came in, what waits for the person, and what stayed out. */
export function Report(props: { report: ImportReport; onBringSettings: () => void }): JSX.Element {
  const text = t.imports;

  function headline(): string {
    const { sessions, agents, broughtSettings } = props.report;
    const [chats = 0, fresh = 0] = [sessions, agents].map(
      (list) => list.filter(({ isNew }) => isNew).length,
    );
    if (chats + fresh > 0) return text.done(chats, fresh);
    return broughtSettings ? text.settingsDone : text.nothingNew;
  }

  function problems(): string[] {
    const { skipped, skippedCount } = props.report;
    const lines = skipped.slice(0, SHOWN_SKIPS).map(({ where, reason }) => `${where}: ${reason}`);
    const rest = skippedCount - lines.length;
    return rest > 0 ? [...lines, text.moreSkipped(rest)] : lines;
  }

  const conversations = (): Row[] =>
    props.report.sessions.map(({ id, title, projectId, isNew, isShared, subagents }) => ({
      name: title || text.untitled,
      href: `/${isShared ? "replay" : "chat"}/${id}`,
      projectId,
      detail: subagents > 0 ? text.subagents(subagents) : undefined,
      isKnown: !isNew,
    }));
  const agents = (): Row[] =>
    props.report.agents.map(({ agentId, projectId, isNew, held }) => ({
      name: agentId,
      href: agentHref(agentId),
      projectId,
      detail: held > 0 ? text.held(held) : undefined,
      isKnown: !isNew,
    }));
  const models = (): Row[] =>
    props.report.models.map(({ name, address }) => ({
      name,
      href: "/models",
      detail: address ?? text.usualAddress,
    }));

  return (
    <>
      <div class={styles.notes}>
        <Callout tone="success" title={headline()} />
        <Show when={props.report.hasSettings}>
          <Callout
            title={text.settings.title}
            actions={
              <Button size="sm" onClick={() => props.onBringSettings()}>
                {text.settings.bring}
              </Button>
            }
          >
            {text.settings.text}
          </Callout>
        </Show>
        <ProblemList title={text.skipped(props.report.skippedCount)} problems={problems()} />
      </div>
      <Rows title={text.conversations} icon={MessageSquare} rows={conversations()} />
      <Rows title={text.agents} icon={Bot} rows={agents()} />
      <Rows title={text.models} icon={Cpu} rows={models()} />
    </>
  );
}

function Rows(props: { title: string; icon: Icon; rows: Row[] }): JSX.Element {
  const [limit, setLimit] = createSignal(FIRST_ROWS);
  return (
    <Show when={props.rows.length > 0}>
      <Section title={props.title}>
        <ul class={styles.list}>
          <For each={props.rows.slice(0, limit())}>
            {({ name, href, projectId, detail, isKnown }) => (
              <li>
                <A href={href} onClick={() => projectId && switchProject(projectId)}>
                  <Dynamic component={props.icon} />
                  <span class="truncate">{name}</span>
                  <small class="truncate">{detail}</small>
                  <Show when={isKnown}>
                    <Badge>{t.imports.known}</Badge>
                  </Show>
                </A>
              </li>
            )}
          </For>
        </ul>
        <Show when={props.rows.length > limit()}>
          <div>
            <Button size="sm" onClick={() => setLimit(Infinity)}>
              {t.imports.more(props.rows.length - limit())}
            </Button>
          </div>
        </Show>
      </Section>
    </Show>
  );
}
