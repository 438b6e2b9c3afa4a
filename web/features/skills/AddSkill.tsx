import FolderUp from "lucide-solid/icons/folder-up";
import Link from "lucide-solid/icons/link";
import Upload from "lucide-solid/icons/upload";
import { createSignal, Show, type JSX } from "solid-js";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { ConfirmDialog } from "../../ui/ConfirmDialog.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Field, Input } from "../../ui/Field.tsx";
import { Spinner } from "../../ui/Spinner.tsx";
import { createSubmission } from "../../ui/submission.ts";
import type { Installer } from "./installer.ts";
import styles from "./Skills.module.css";

/** The ways to bring a skill of one's own. */
export function AddSkill(props: { installer: Installer }): JSX.Element {
  const text = t.skills;
  const [asksUrl, setAsksUrl] = createSignal(false);
  const pick = (folder: boolean): void => void props.installer.installPicked({ folder });

  return (
    <div class={styles.bar} role="group" aria-label={text.add}>
      <Button icon={Upload} onClick={() => pick(false)}>
        {text.fromFile}
      </Button>
      <Button icon={FolderUp} onClick={() => pick(true)}>
        {text.fromFolder}
      </Button>
      <Button icon={Link} onClick={() => setAsksUrl(true)}>
        {text.fromUrl}
      </Button>
      <Show when={props.installer.isBusy()}>
        <span class={styles.bar} role="status">
          <Spinner /> {text.installing}
        </span>
      </Show>
      <Show when={asksUrl()}>
        <UrlDialog installer={props.installer} onClose={() => setAsksUrl(false)} />
      </Show>
      <Show when={props.installer.clash()} keyed>
        {({ names, replace }) => (
          <ConfirmDialog
            title={text.replaceTitle(names)}
            confirmLabel={text.replace}
            danger
            onConfirm={replace}
            onClose={props.installer.dismissClash}
          >
            {text.replaceText(names)}
          </ConfirmDialog>
        )}
      </Show>
    </div>
  );
}

function UrlDialog(props: { installer: Installer; onClose: () => void }): JSX.Element {
  const text = t.skills;
  const [url, setUrl] = createSignal("");
  const { error, submit } = createSubmission(
    () => props.installer.submit({ url: url() }),
    () => props.onClose(),
  );

  return (
    <Dialog
      title={text.urlTitle}
      onSubmit={submit}
      onCancel={props.onClose}
      actions={
        <Button type="submit" variant="primary" busy={props.installer.isBusy()}>
          {text.install}
        </Button>
      }
    >
      <Field label={text.url} hint={text.urlHint} error={error()}>
        {(control) => (
          <Input
            {...control}
            inputMode="url"
            autocapitalize="none"
            spellcheck={false}
            onInput={({ currentTarget }) => setUrl(currentTarget.value)}
          />
        )}
      </Field>
    </Dialog>
  );
}
