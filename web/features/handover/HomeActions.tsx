import GitBranch from "lucide-solid/icons/git-branch";
import KeyRound from "lucide-solid/icons/key-round";
import { createSignal, type JSX, lazy, onCleanup, Show, Suspense } from "solid-js";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import type { Draft } from "../../client/drafts.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { toast, toastFailure } from "../../ui/toast.ts";
import { useDevices } from "../devices/runners.ts";
import { type Home, isOutOfReach, mayTakeBack, useHome } from "../elsewhere/home.ts";
import { TakeBackDialog } from "./TakeBackDialog.tsx";
import { equipRunner } from "./open.ts";

const ForkDialog = lazy(() => import("../elsewhere/ForkDialog.tsx"));

/** A move that takes no longer than this needs no way out. */
const USUAL_MOVE_MS = 5000;

interface HomeActionsProps {
  session: SessionSummary;
  draft: Draft;
}

/** Beside the name of a conversation's home. */
export function HomeActions(props: HomeActionsProps): JSX.Element {
  const home = useHome(() => props.session.id);

  return (
    <Show when={home()}>
      {(known) => (
        <Show when={!props.session.home?.arriving} fallback={<Stalled {...props} home={known()} />}>
          <Show when={mayTakeBack(known(), props.session)}>
            <TakeBack session={props.session} home={known()} />
          </Show>
        </Show>
      )}
    </Show>
  );
}

function TakeBack(props: { session: SessionSummary; home: Home }): JSX.Element {
  const say = t.handover.takeBack;
  const devices = useDevices();
  const [isAsking, setAsking] = createSignal(false);
  const isRunner = (): boolean => "kind" in props.home && props.home.kind === "runner";
  const label = (): string => (isRunner() ? say.fromRunner : say.fromBrowser);

  async function equip(): Promise<void> {
    const { projectId, agentId, settings, home } = props.session;
    const wanted = { agent: { projectId, agentId }, model: { ...settings.model } };
    if (await equipRunner({ ...wanted, member: home?.device })) toast(t.handover.equip.done);
  }

  return (
    <>
      <Show when={isRunner() && devices.runners?.length}>
        <IconButton
          size="sm"
          icon={KeyRound}
          label={t.handover.equip.title}
          onClick={() => void equip()}
        />
      </Show>
      <Button size="sm" onClick={() => setAsking(true)}>
        {label()}
      </Button>
      <Show when={isAsking()}>
        <TakeBackDialog
          session={props.session}
          from={props.home.name}
          submitLabel={label()}
          onClose={() => setAsking(false)}
        />
      </Show>
    </>
  );
}

/** The old home has let go, and the new one has yet to take it up. More sync completes that. */
function Stalled(props: HomeActionsProps & { home: Home }): JSX.Element {
  const { client } = useEngine();
  const [isLate, setLate] = createSignal(false);
  const [isRetrying, setRetrying] = createSignal(false);
  const [isForking, setForking] = createSignal(false);
  const timer = setTimeout(() => setLate(true), USUAL_MOVE_MS);
  onCleanup(() => clearTimeout(timer));

  async function retry(): Promise<void> {
    setRetrying(true);
    const isSynced = await toastFailure(client.submit("sync.now", {}));
    setRetrying(false);
    if (isSynced && props.session.home?.arriving) toast(t.handover.stillMoving);
  }

  return (
    <Show when={isLate() || isOutOfReach(props.home)}>
      <Button size="sm" busy={isRetrying()} onClick={() => void retry()}>
        {t.common.tryAgain}
      </Button>
      {/* For a home that is out of reach, the bar offers that itself. */}
      <Show when={!isOutOfReach(props.home)}>
        <Button size="sm" icon={GitBranch} onClick={() => setForking(true)}>
          {t.elsewhere.fork.offer}
        </Button>
      </Show>
      <Show when={isForking()}>
        <Suspense>
          <ForkDialog
            session={props.session}
            draft={props.draft}
            home={props.home.name}
            onClose={() => setForking(false)}
          />
        </Suspense>
      </Show>
    </Show>
  );
}
