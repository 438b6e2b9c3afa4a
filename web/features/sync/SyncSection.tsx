import { useNavigate } from "@solidjs/router";
import Link from "lucide-solid/icons/link";
import Plus from "lucide-solid/icons/plus";
import { createSignal, type JSX, Show } from "solid-js";
import type { SpaceView } from "../../../worker/protocol/client/sync.ts";
import { fragmentIn } from "../../../worker/protocol/sync-link.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { NameDialog, type Naming } from "../../ui/NameDialog.tsx";
import { Section } from "../../ui/Page.tsx";
import { toastFailure } from "../../ui/toast.ts";
import { readLink } from "../devices/link-kinds.ts";
import { InviteDialog } from "./InviteDialog.tsx";
import { KeyChoices } from "./KeyChoices.tsx";
import { SetUpDialog } from "./RelayDialogs.tsx";
import { useSync } from "./space.ts";
import { SpaceCard } from "./SpaceCard.tsx";
import styles from "./Sync.module.css";

export function SyncSection(): JSX.Element {
  const say = t.sync;
  const { client } = useEngine();
  const navigate = useNavigate();
  const syncing = useSync();
  const [mode, setMode] = createSignal<"settingUp" | "inviting" | "pasting">();
  const space = (): SpaceView | undefined =>
    syncing.space?.state === "removed" ? undefined : syncing.space;
  const close = (which: ReturnType<typeof mode>): void => {
    if (mode() === which) setMode(undefined);
  };

  const pasting: Naming = {
    title: say.paste,
    label: say.pasteLabel,
    confirmLabel: t.devices.add.submit,
    async apply(link) {
      const read = await readLink(client, link, "sync");
      if (read.ok) navigate(`/pair#${fragmentIn(link)}`);
      return read;
    },
  };

  return (
    <Section title={say.title} description={say.text}>
      <Show when={syncing.space?.state === "removed"}>
        <Callout
          tone="warning"
          title={say.state.removed}
          actions={
            <Button size="sm" onClick={() => void toastFailure(client.submit("sync.leave", {}))}>
              {say.forget}
            </Button>
          }
        >
          <p>{syncing.space?.problems[0]?.message}</p>
        </Callout>
      </Show>
      <Show when={syncing.type && !space()}>
        <div class={styles.start}>
          <Button variant="primary" icon={Plus} onClick={() => setMode("settingUp")}>
            {say.add}
          </Button>
          <Button icon={Link} onClick={() => setMode("pasting")}>
            {say.paste}
          </Button>
        </div>
      </Show>
      <Show when={space()}>
        {(current) => (
          <>
            <SpaceCard space={current()} onAdd={() => setMode("inviting")} />
            <KeyChoices members={current().members} />
            <Show when={mode() === "inviting"}>
              <InviteDialog
                space={current()}
                invitation={syncing.invitation}
                onClose={() => close("inviting")}
              />
            </Show>
          </>
        )}
      </Show>
      <Show when={mode() === "settingUp"}>
        <SetUpDialog onDone={() => setMode("inviting")} onClose={() => close("settingUp")} />
      </Show>
      <Show when={mode() === "pasting"}>
        <NameDialog naming={pasting} onClose={() => close("pasting")} />
      </Show>
    </Section>
  );
}
