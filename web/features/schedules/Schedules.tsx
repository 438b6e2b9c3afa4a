import CalendarClock from "lucide-solid/icons/calendar-clock";
import Plus from "lucide-solid/icons/plus";
import {
  createEffect,
  createSignal,
  Index,
  Match,
  onCleanup,
  Show,
  Switch,
  type Component,
  type JSX,
} from "solid-js";
import { Dynamic } from "solid-js/web";
import type { SchedulesTopic, ScheduleView } from "../../../worker/protocol/client/schedules.ts";
import { createAgentNames } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { project } from "../../client/project.ts";
import { createWorkspaces } from "../../client/workspaces.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { EmptyState } from "../../ui/EmptyState.tsx";
import { Loading } from "../../ui/Spinner.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { ScheduleCard } from "./ScheduleCard.tsx";
import { ScheduleDialog } from "./ScheduleDialog.tsx";
import styles from "./Schedules.module.css";

interface SchedulesProps {
  /** Without it, those of every agent of the project. */
  agentId?: string;
  /** What is drawn around the list, with the button that adds one. */
  frame: Component<{ title: string; actions: JSX.Element; children: JSX.Element }>;
}

export function Schedules(props: SchedulesProps): JSX.Element {
  const text = t.schedules;
  const { client } = useEngine();
  const nameOf = createAgentNames(client);
  const workspaces = createWorkspaces(client);
  const [overview, setOverview] = createSignal<SchedulesTopic["event"]>();
  const [editing, setEditing] = createSignal<{ schedule?: ScheduleView }>();
  const [doomed, setDoomed] = createSignal<ScheduleView>();
  const isShown = (agentId: string): boolean => agentId === (props.agentId ?? agentId);
  const schedules = (): ScheduleView[] =>
    overview()?.schedules.filter(({ agentId }) => isShown(agentId)) ?? [];
  const agents = (): string[] => overview()?.agents.filter(isShown) ?? [];
  createEffect(() => {
    setOverview(undefined);
    onCleanup(client.subscribe({ name: "schedules", projectId: project() }, setOverview));
  });

  const create = (): JSX.Element => (
    <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
      {text.create}
    </Button>
  );

  return (
    <Dynamic
      component={props.frame}
      title={text.title}
      actions={<Show when={schedules().length > 0}>{create()}</Show>}
    >
      <Switch fallback={<Loading />}>
        <Match when={overview()?.problem}>
          {(problem) => <Callout tone="danger">{problem()}</Callout>}
        </Match>
        <Match when={schedules().length > 0}>
          <p class={styles.muted}>{text.intro}</p>
          <ul class={styles.list} aria-label={text.title}>
            <Index each={schedules()}>
              {(schedule) => (
                <ScheduleCard
                  schedule={schedule()}
                  agentName={agents().length > 1 ? nameOf(schedule().agentId) : undefined}
                  workspaces={workspaces}
                  onEdit={() => setEditing({ schedule: schedule() })}
                  onDelete={() => setDoomed(schedule())}
                />
              )}
            </Index>
          </ul>
        </Match>
        <Match when={overview()}>
          <EmptyState icon={CalendarClock} title={text.emptyTitle} actions={create()}>
            {text.emptyText}
          </EmptyState>
        </Match>
      </Switch>
      <Show when={editing()} keyed>
        {({ schedule }) => (
          <ScheduleDialog
            schedule={schedule}
            agents={agents()}
            nameOf={nameOf}
            agentId={props.agentId}
            workspaces={workspaces}
            onClose={() => setEditing(undefined)}
          />
        )}
      </Show>
      <Show when={doomed()} keyed>
        {({ agentId, name }) => (
          <ConfirmDialog
            title={text.removeTitle(name)}
            confirmLabel={text.remove}
            danger
            onConfirm={() => void toastFailure(client.submit("schedule.delete", { agentId, name }))}
            onClose={() => setDoomed(undefined)}
          >
            {text.removeText}
          </ConfirmDialog>
        )}
      </Show>
    </Dynamic>
  );
}
