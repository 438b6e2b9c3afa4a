import { createResource, type JSX, Show } from "solid-js";
import type { RunnerView } from "../../../worker/protocol/client/devices.ts";
import { attempt, unwrap } from "../../../worker/protocol/failure.ts";
import { runnerIdOf } from "../../../worker/protocol/runner-runtime.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { ButtonLink } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { useDevices } from "../devices/runners.ts";
import { type Facts, HandoverForm } from "./HandoverForm.tsx";
import { type Errand, finishErrand } from "./open.ts";

/** Finds the runners that the errand can go to, and says why if there is none. */
export default function HandoverDialog(props: { errand: Errand }): JSX.Element {
  const say = t.handover;
  const { client, sessions } = useEngine();
  const devices = useDevices();
  const [facts] = createResource(
    () => props.errand,
    ({ agent, model }) =>
      attempt(async (): Promise<Facts> => {
        const luggage = unwrap(await client.query("handover.luggage", { agent, model }));
        return { luggage, members: unwrap(await client.query("handover.members", {})) };
      }),
  );

  function candidates({ members }: Facts): RunnerView[] {
    const session = sessions.get(props.errand.sessionId ?? "");
    const runnerOf = (id?: string): string | undefined =>
      members.find((member) => member.id === id)?.runner;
    const { member } = props.errand;
    const only = member ? (runnerOf(member) ?? "") : runnerIdOf(session?.runtime);
    return (devices.runners ?? []).filter(
      ({ id, rights }) =>
        rights.includes("shell") && id === (only ?? id) && id !== runnerOf(session?.home?.device),
    );
  }

  function obstacle(): string | undefined {
    const known = facts();
    if (!known?.ok) return known?.error.message;
    if (known.value.luggage.obstacle) return known.value.luggage.obstacle;
    if (candidates(known.value).length > 0) return undefined;
    return devices.runners?.length ? say.noFittingRunner : say.noRunner;
  }

  function ready(): Facts | undefined {
    const known = facts();
    return known?.ok && !obstacle() ? known.value : undefined;
  }

  const title = (): string =>
    (props.errand.sessionId ?? props.errand.schedule) ? say.continue : say.equip.title;

  return (
    <Show when={facts() && devices.runners}>
      <Show
        when={ready()}
        fallback={
          <Dialog
            title={title()}
            onCancel={finishErrand}
            actions={
              <ButtonLink variant="primary" href="/devices" onClick={() => finishErrand()}>
                {t.devices.title}
              </ButtonLink>
            }
          >
            {obstacle()}
          </Dialog>
        }
      >
        {(known) => (
          <HandoverForm
            title={title()}
            errand={props.errand}
            facts={known()}
            runners={candidates(known())}
          />
        )}
      </Show>
    </Show>
  );
}
