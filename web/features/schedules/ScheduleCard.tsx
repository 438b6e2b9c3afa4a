import { useNavigate } from "@solidjs/router";
import Laptop from "lucide-solid/icons/laptop";
import Pause from "lucide-solid/icons/pause";
import Pencil from "lucide-solid/icons/pencil";
import Play from "lucide-solid/icons/play";
import Server from "lucide-solid/icons/server";
import Trash from "lucide-solid/icons/trash";
import Zap from "lucide-solid/icons/zap";
import { createSignal, Show, type JSX } from "solid-js";
import type { ScheduleDevice, ScheduleView } from "../../../worker/protocol/client/schedules.ts";
import { useEngine } from "../../client/engine.ts";
import type { Workspaces } from "../../client/workspaces.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { Menu, type MenuItem } from "../../ui/Menu.tsx";
import { revealHidden } from "../../ui/plain-text.ts";
import { toastFailure, valueOrToast } from "../../ui/toast.ts";
import { continueOnRunner } from "../handover/open.ts";
import { DeviceNotes } from "./DeviceNotes.tsx";
import { Facts } from "./Facts.tsx";
import { createMoveHere } from "./MoveHere.tsx";
import { movesOf, moveToRunner, moveWithFiles } from "./moving.ts";
import styles from "./Schedules.module.css";
import { completed, formatTime } from "./wording.ts";

const TONES = {
  active: "success",
  paused: undefined,
  finished: undefined,
  unapproved: "warning",
  broken: "danger",
} as const;

interface CardProps {
  schedule: ScheduleView;
  /** Given where the list is of several agents. */
  agentName?: string;
  workspaces: Workspaces;
  onEdit: () => void;
  onDelete: () => void;
}

export function ScheduleCard(props: CardProps): JSX.Element {
  const text = t.schedules;
  const { client, sessions } = useEngine();
  const navigate = useNavigate();
  const [isBinding, setBinding] = createSignal(false);
  const here = createMoveHere(props);

  const elsewhere = (): ScheduleDevice | undefined =>
    props.schedule.device?.isSelf === false ? props.schedule.device : undefined;

  function save(changes: { enabled?: boolean } = {}): void {
    const { agentId, name, fields } = props.schedule;
    const input = { agentId, name, fields: completed({ ...fields, ...changes }) };
    void toastFailure(client.submit("schedule.save", input));
  }

  async function runNow(): Promise<void> {
    const { agentId, name } = props.schedule;
    const sessionId = await valueOrToast(client.submit("schedule.run", { agentId, name }));
    if (sessionId) navigate(`/chat/${sessionId}`);
  }

  /** One that continues a conversation moves with that. */
  function leave(): void {
    const { session_id, workspace } = props.schedule.fields;
    const session = sessions.get(session_id ?? "");
    if (session) continueOnRunner(session);
    else if (workspace) setBinding(true);
    else void moveToRunner(client, props.schedule);
  }

  function moves(): MenuItem[] {
    const { canCome, canLeave } = movesOf(props.schedule, sessions);
    const { runHere, toRunner } = text.device;
    const back = { label: runHere, icon: Laptop, onSelect: here.request };
    const away = { label: toRunner, icon: Server, onSelect: leave };
    return [...(canCome ? [back] : []), ...(canLeave ? [away] : [])];
  }

  function actions(): MenuItem[] {
    const { status, fields } = props.schedule;
    const always = [
      { label: text.edit, icon: Pencil, onSelect: props.onEdit },
      { label: text.remove, icon: Trash, danger: true, onSelect: props.onDelete },
    ];
    // Pausing saves, and so would approve.
    if (status === "unapproved" || status === "broken") return always;
    const toggle = fields.enabled
      ? { label: text.pause, icon: Pause, onSelect: () => save({ enabled: false }) }
      : { label: text.resume, icon: Play, onSelect: () => save({ enabled: true }) };
    const run = { label: text.runNow, icon: Zap, onSelect: () => void runNow() };
    return [...(elsewhere() ? [] : [run]), toggle, ...moves(), ...always];
  }

  return (
    <li class={styles.card} data-status={props.schedule.status}>
      <div class={styles.head}>
        <h2 class="truncate">{props.schedule.name}</h2>
        <Badge tone={TONES[props.schedule.status]}>{text.statuses[props.schedule.status]}</Badge>
        <Show when={props.agentName}>
          <span class="truncate">{props.agentName}</span>
        </Show>
        <Menu class={styles.menu} label={text.actionsFor(props.schedule.name)} items={actions()} />
      </div>
      <Show when={props.schedule.fields.prompt}>
        {(prompt) => <p class={styles.prompt}>{revealHidden(prompt())}</p>}
      </Show>
      <Show when={props.schedule.problem} fallback={<Facts {...props} />}>
        {(problem) => <Callout tone="danger">{problem()}</Callout>}
      </Show>
      <Show when={props.schedule.last?.problem}>
        {(problem) => <Callout tone="danger">{text.notStarted(problem())}</Callout>}
      </Show>
      <Show when={props.schedule.skipped}>
        {(skipped) => (
          <Callout>
            {text.skipped[skipped().reason](
              formatTime(skipped().slot, props.schedule.fields.timezone),
            )}
          </Callout>
        )}
      </Show>
      <Show when={elsewhere()}>
        {(device) => <DeviceNotes schedule={props.schedule} device={device()} here={here} />}
      </Show>
      <here.Dialogs />
      <Show when={props.schedule.status === "unapproved" && !elsewhere()}>
        <Callout
          tone="warning"
          actions={
            <Button size="sm" onClick={() => save()}>
              {text.approve}
            </Button>
          }
        >
          {text.unapproved}
        </Callout>
      </Show>
      <Show when={isBinding() && props.schedule.fields.workspace}>
        {(folder) => (
          <ConfirmDialog
            title={t.handover.schedule.bindTitle}
            confirmLabel={t.handover.schedule.bind}
            onConfirm={() => void moveWithFiles(client, props.schedule)}
            onClose={() => setBinding(false)}
          >
            {t.handover.schedule.bindText(props.workspaces.nameOf(folder()) ?? folder())}
          </ConfirmDialog>
        )}
      </Show>
    </li>
  );
}
