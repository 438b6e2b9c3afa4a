import { createSignal, Show, type JSX } from "solid-js";
import {
  type Backup,
  type BackupLabel,
  MIN_PASSPHRASE_LENGTH,
} from "../../../worker/protocol/client/backup.ts";
import { attempt, FloeError, type Result, unwrap } from "../../../worker/protocol/failure.ts";
import { localDay } from "../../../worker/protocol/usage.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { download } from "../../ui/download.ts";
import { Field, Input } from "../../ui/Field.tsx";
import { FormDialog } from "../../ui/FormDialog.tsx";
import { Toggle } from "../../ui/Toggle.tsx";
import { ownPreferences } from "../../client/restored.ts";

export type Chosen = BackupLabel & { bytes: Uint8Array };

interface CreateProps {
  onMade: (notes: Omit<Backup, "bytes">) => void;
  onClose: () => void;
}

export function CreateDialog(props: CreateProps): JSX.Element {
  const text = t.backup;
  const { client } = useEngine();
  const [withSecrets, setWithSecrets] = createSignal(false);
  const [passphrase, setPassphrase] = createSignal("");
  const [again, setAgain] = createSignal("");

  async function make(): Promise<void> {
    if (withSecrets() && passphrase() !== again()) throw new FloeError("bad_input", text.mismatch);
    const { bytes, ...notes } = unwrap(
      await client.query("backup.create", {
        passphrase: withSecrets() ? passphrase() : undefined,
        preferences: ownPreferences(),
      }),
    );
    const name = `floe-backup-${localDay(Date.now())}.zip`;
    download(name, new Blob([bytes], { type: "application/zip" }));
    props.onMade(notes);
  }

  return (
    <FormDialog
      title={text.createTitle}
      submitLabel={text.download}
      submit={() => attempt(make)}
      onClose={props.onClose}
    >
      <Toggle label={text.withSecrets} checked={withSecrets()} onChange={setWithSecrets} />
      <Show when={withSecrets()} fallback={<p>{text.withoutSecrets}</p>}>
        <Passphrase
          label={text.passphrase}
          hint={text.passphraseHint(MIN_PASSPHRASE_LENGTH)}
          value={passphrase()}
          onInput={setPassphrase}
          isNew
        />
        <Passphrase label={text.again} value={again()} onInput={setAgain} isNew />
      </Show>
    </FormDialog>
  );
}

export function RestoreDialog(props: { chosen: Chosen; onClose: () => void }): JSX.Element {
  const text = t.backup;
  const { client, sessions } = useEngine();
  const [passphrase, setPassphrase] = createSignal("");
  const madeOn = (): string =>
    new Date(props.chosen.createdAt).toLocaleString(t.common.locale, {
      dateStyle: "long",
      timeStyle: "short",
    });
  const restore = (): Promise<Result<void>> =>
    client.submit("backup.restore", { bytes: props.chosen.bytes, passphrase: passphrase() });

  return (
    <FormDialog
      title={text.restoreTitle}
      submitLabel={text.replace}
      submit={restore}
      onClose={props.onClose}
    >
      <p>{text.replaces(madeOn(), sessions.all().length)}</p>
      <p>{text.ownOnly}</p>
      <Show when={props.chosen.isSealed} fallback={<p>{text.noSecrets}</p>}>
        <Passphrase label={text.passphrase} value={passphrase()} onInput={setPassphrase} />
      </Show>
    </FormDialog>
  );
}

interface PassphraseProps {
  label: string;
  hint?: string;
  isNew?: boolean;
  value: string;
  onInput: (value: string) => void;
}

function Passphrase(props: PassphraseProps): JSX.Element {
  return (
    <Field label={props.label} hint={props.hint}>
      {(control) => (
        <Input
          {...control}
          type="password"
          required
          autocomplete={props.isNew ? "new-password" : "current-password"}
          value={props.value}
          onInput={({ currentTarget }) => props.onInput(currentTarget.value)}
        />
      )}
    </Field>
  );
}
