import { createSignal, For, type JSX, Match, onCleanup, onMount, Show, Switch } from "solid-js";
import type { Right } from "../../../worker/protocol/client/devices.ts";
import type { InvitationView, SpaceView } from "../../../worker/protocol/client/sync.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { CopyButton } from "../../ui/CopyButton.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Input } from "../../ui/Field.tsx";
import { createNow } from "../../ui/now.ts";
import { Loading, Spinner } from "../../ui/Spinner.tsx";
import { toast, toastFailure } from "../../ui/toast.ts";
import { NameField } from "../devices/NameInput.tsx";
import styles from "./Invite.module.css";
import { QrCode } from "./QrCode.tsx";
import { appAddress, findOwnRelay, reachesPhones } from "./relays.ts";

const LEVELS = ["shell", "chat", "view"] as const;

interface InviteProps {
  space: SpaceView;
  invitation?: InvitationView;
  onClose: () => void;
}

/** Shows a link until a device opens it, and then asks whether to let that one in. */
export function InviteDialog(props: InviteProps): JSX.Element {
  const say = t.sync.invite;
  const { client } = useEngine();
  const now = createNow(1000);
  const [route, setRoute] = createSignal<{ app: string; relay: string }>();
  const [name, setName] = createSignal<string>();
  const [right, setRight] = createSignal<Right>("shell");
  const request = (): InvitationView["request"] => props.invitation?.request;
  const isOver = (): boolean =>
    route() !== undefined && !request() && (props.invitation?.expiresAt ?? 0) < now();
  let isOpen = true;

  /** Behind a proxy, others reach this app and its relay by another address than this page does. */
  async function invite(): Promise<void> {
    const { publicUrl } = (await findOwnRelay()) ?? {};
    if (!isOpen) return;
    const relay = props.space.relay === location.host ? publicUrl : undefined;
    if (!(await toastFailure(client.submit("sync.invite", { relay })))) {
      props.onClose();
      return;
    }
    setName(undefined);
    setRoute({ app: publicUrl ?? appAddress(), relay: relay ?? props.space.relayAddress });
  }

  async function approve(): Promise<void> {
    const chosen = name() ?? request()?.name;
    if (chosen === undefined) return;
    const answer = client.submit("sync.answer", { rights: [right()], name: chosen });
    if (!(await toastFailure(answer))) return;
    toast(say.done(chosen));
    props.onClose();
  }

  onMount(() => void invite());
  onCleanup(() => {
    isOpen = false;
    void client.submit("sync.answer", { rights: [] });
  });

  return (
    <Dialog
      title={t.sync.add}
      class={styles.dialog}
      onSubmit={() => void (isOver() ? invite() : approve())}
      onCancel={props.onClose}
      actions={
        <Show when={request() ?? isOver()}>
          <Button type="submit" variant="primary">
            {isOver() ? say.again : say.approve}
          </Button>
        </Show>
      }
    >
      <div class={styles.body} aria-live="polite">
        <Switch fallback={<Loading />}>
          <Match when={request()}>
            {(asking) => (
              <>
                <div class={styles.compare}>
                  <output aria-label={t.devices.pair.code}>
                    {asking().code.slice(0, 3)} {asking().code.slice(3)}
                  </output>
                  <p>{say.compare}</p>
                </div>
                <NameField label={say.name} name={name() ?? asking().name} onInput={setName} />
                <RightsChoice right={right()} onChange={setRight} />
              </>
            )}
          </Match>
          <Match when={isOver()}>
            <p>{say.over}</p>
          </Match>
          <Match when={props.invitation && route()}>
            {(to) => (
              <Offer
                link={`${to().app.replace(/\/+$/, "")}/pair#${props.invitation?.fragment}`}
                reachesPhones={reachesPhones(to().app, to().relay)}
                obstacle={props.space.state === "offline" ? props.space.problems[0] : undefined}
              />
            )}
          </Match>
        </Switch>
      </div>
    </Dialog>
  );
}

function Offer(props: {
  link: string;
  reachesPhones: boolean;
  obstacle?: { message: string };
}): JSX.Element {
  const say = t.sync.invite;
  return (
    <>
      <p>{props.reachesPhones ? say.scan : say.open}</p>
      <Show when={props.reachesPhones}>
        <QrCode text={props.link} label={say.qr} />
      </Show>
      <div class={styles.link}>
        <Input
          readOnly
          aria-label={say.link}
          value={props.link}
          onFocus={(event) => event.currentTarget.select()}
        />
        <CopyButton text={props.link} />
      </div>
      <Show when={!props.reachesPhones}>
        <Callout>{say.noQr}</Callout>
      </Show>
      <Show
        when={props.obstacle}
        fallback={
          <p class={styles.waiting}>
            <Spinner /> {say.waiting}
          </p>
        }
      >
        {(obstacle) => <Callout tone="warning">{obstacle().message}</Callout>}
      </Show>
    </>
  );
}

function RightsChoice(props: { right: Right; onChange: (right: Right) => void }): JSX.Element {
  const say = t.sync.rights;
  return (
    <fieldset class={styles.rights}>
      <legend>{say.label}</legend>
      <For each={LEVELS}>
        {(level) => (
          <label>
            <input
              type="radio"
              name="rights"
              checked={props.right === level}
              onChange={() => props.onChange(level)}
            />
            <strong>{say[level][0]}</strong>
            <span>{say[level][1]}</span>
          </label>
        )}
      </For>
    </fieldset>
  );
}
