import { useLocation, useNavigate } from "@solidjs/router";
import Lock from "lucide-solid/icons/lock";
import { createEffect, createSignal, type JSX, onCleanup, onMount, Show, untrack } from "solid-js";
import type { Failure } from "../../../worker/protocol/failure.ts";
import { isSyncLink } from "../../../worker/protocol/sync-link.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button, ButtonLink } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { Page } from "../../ui/Page.tsx";
import { Spinner } from "../../ui/Spinner.tsx";
import { toast } from "../../ui/toast.ts";
import { useSync } from "../sync/space.ts";
import { suggestDeviceName } from "./device-name.ts";
import { readLink } from "./link-kinds.ts";
import { LinkForm } from "./LinkForm.tsx";
import { NameField } from "./NameInput.tsx";
import styles from "./Pair.module.css";
import { type Pairing, withBrowser, withRunner } from "./pairings.ts";

/** After these the link is of no more use. */
const SPENT = /^(invitation_|declined$|link_version$)/;

export default function PairPage(): JSX.Element {
  const location = useLocation();
  const navigate = useNavigate();
  const [link, setLink] = createSignal<{ text: string }>();

  // The fragment is a secret, so it leaves the address bar and the history at once.
  createEffect(() => {
    if (location.hash.length <= 1) return;
    setLink({ text: location.hash });
    navigate("/pair", { replace: true });
  });

  function title(): string {
    const text = link()?.text;
    if (text === undefined) return t.devices.title;
    return isSyncLink(text) ? t.sync.join.title : t.devices.pair.title;
  }

  return (
    <Page title={title()}>
      <Show when={link()} keyed fallback={<LinkForm />}>
        {({ text }) => (
          <Invitation
            link={text}
            pairing={isSyncLink(text) ? withBrowser(text) : withRunner(text)}
          />
        )}
      </Show>
    </Page>
  );
}

function Invitation(props: { link: string; pairing: Pairing }): JSX.Element {
  const { say, icon: Mark, ...pairing } = untrack(() => props.pairing);
  const { client } = useEngine();
  const navigate = useNavigate();
  const syncing = useSync();
  const [typed, setTyped] = createSignal<string>();
  const name = (): string =>
    typed() ??
    syncing.space?.members.find(({ isSelf }) => isSelf)?.name ??
    suggestDeviceName(navigator.userAgent);
  const [relay, setRelay] = createSignal<string>();
  const [failure, setFailure] = createSignal<Failure>();
  const [isPairing, setPairing] = createSignal(false);
  const isSpent = (): boolean => SPENT.test(failure()?.code ?? "");

  onCleanup(() => isPairing() && pairing.cancel());
  onMount(() => {
    void readLink(client, props.link, "runner").then((read) =>
      read.ok ? setRelay(read.value.relay) : setFailure(read.error),
    );
  });

  async function pair(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    setFailure(undefined);
    setPairing(true);
    const result = await pairing.pair(name());
    setPairing(false);
    if (result.ok) {
      toast(say.done(result.value));
      navigate("/", { replace: true });
    } else if (result.error.code !== "cancelled") {
      setFailure(result.error);
    }
  }

  return (
    <>
      <Show when={failure()}>
        {(error) => (
          <Callout tone="danger" title={say.failed}>
            <p>
              {error().message} {isSpent() && say.newLink}
            </p>
          </Callout>
        )}
      </Show>
      <Show when={!isSpent()} fallback={<pairing.Retry />}>
        <form class={styles.card} onSubmit={(event) => void pair(event)}>
          <Mark class={styles.mark} />
          <h2>{say.question}</h2>
          <p>{say.text}</p>
          <Show
            when={!isPairing()}
            fallback={<Approval say={say} code={pairing.code()} onCancel={pairing.cancel} />}
          >
            <NameField label={say.name} hint={say.nameHint} name={name()} onInput={setTyped} />
            <div class={styles.actions}>
              <Button type="submit" variant="primary">
                {say.submit}
              </Button>
              <ButtonLink href="/devices" variant="ghost">
                {t.common.cancel}
              </ButtonLink>
            </div>
          </Show>
          <Show when={relay()}>
            {(host) => (
              <p class={styles.route}>
                <Lock /> {say.through(host())}
              </p>
            )}
          </Show>
        </form>
      </Show>
    </>
  );
}

function Approval(props: {
  say: Pairing["say"];
  code?: string;
  onCancel: () => void;
}): JSX.Element {
  return (
    <div class={styles.approval} aria-live="polite">
      <Show when={props.code}>
        {(code) => (
          <output class={styles.code} aria-label={props.say.code}>
            {code().slice(0, 3)} {code().slice(3)}
          </output>
        )}
      </Show>
      <p>
        <Spinner /> {props.code ? props.say.compare : props.say.reaching}
      </p>
      <Button
        ref={(button) => queueMicrotask(() => button.focus())}
        size="sm"
        onClick={() => props.onCancel()}
      >
        {t.common.cancel}
      </Button>
    </div>
  );
}
