import { createSignal, type JSX, Show } from "solid-js";
import type { ScheduleView } from "../../../worker/protocol/client/schedules.ts";
import { useEngine } from "../../client/engine.ts";
import type { Workspaces } from "../../client/workspaces.ts";
import { t } from "../../strings/index.ts";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { TakeBackDialog } from "../handover/TakeBackDialog.tsx";
import { isWorkspaceAway, moveHere } from "./moving.ts";

export interface MoveHere {
  /** Asks the schedule's device for it. Only a conversation brings files along. */
  request: () => void;
  /** Takes it without that device's word. */
  takeOver: () => void;
  Dialogs: () => JSX.Element;
}

export function createMoveHere(props: {
  schedule: ScheduleView;
  workspaces: Workspaces;
}): MoveHere {
  const say = t.schedules.device;
  const { client, sessions } = useEngine();
  const [asking, setAsking] = createSignal<"request" | "takeOver">();
  const close = (): undefined => setAsking(undefined);
  const isForced = (): boolean => asking() === "takeOver";
  const from = (): string => props.schedule.device?.name ?? "";

  const lacksWorkspace = (): boolean => isWorkspaceAway(props.schedule, props.workspaces);
  const move = (force: boolean): void =>
    void moveHere(client, props.schedule, props.workspaces, force);

  const Confirm = (): JSX.Element => (
    <ConfirmDialog
      title={isForced() ? say.takeOverTitle(from()) : say.withoutFilesTitle}
      confirmLabel={isForced() ? say.takeOver : say.runHere}
      danger={isForced()}
      onConfirm={() => move(isForced())}
      onClose={close}
    >
      {[isForced() && say.takeOverText(from()), lacksWorkspace() && say.withoutFiles(from())]
        .filter(Boolean)
        .join(" ")}
    </ConfirmDialog>
  );

  return {
    request() {
      if (props.schedule.fields.session_id || lacksWorkspace()) setAsking("request");
      else move(false);
    },
    takeOver: () => void setAsking("takeOver"),
    Dialogs: () => (
      <Show when={asking()}>
        <Show
          when={asking() === "request" && sessions.get(props.schedule.fields.session_id ?? "")}
          fallback={<Confirm />}
        >
          {(session) => (
            <TakeBackDialog
              session={session()}
              from={from()}
              submitLabel={say.runHere}
              onClose={close}
            />
          )}
        </Show>
      </Show>
    ),
  };
}
