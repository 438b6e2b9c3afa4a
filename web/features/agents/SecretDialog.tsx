import { createSignal, untrack, type JSX } from "solid-js";
import type { AgentRef } from "../../../worker/protocol/agent-ref.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Field, Input } from "../../ui/Field.tsx";
import { createSubmission } from "../../ui/submission.ts";
import styles from "./Agents.module.css";

export function SecretDialog(props: {
  agent: AgentRef;
  /** Set when a value is replaced. */
  name?: string;
  taken: string[];
  onClose: () => void;
}): JSX.Element {
  const text = t.agents.vault;
  const { client } = useEngine();
  const [name, setName] = createSignal(untrack(() => props.name ?? ""));
  const [value, setValue] = createSignal("");
  const replaces = (): boolean => !props.name && props.taken.includes(name().trim());

  const { busy, error, submit } = createSubmission(
    () =>
      client.submit("vault.set", { ...props.agent, name: name().trim(), value: value().trim() }),
    () => props.onClose(),
  );

  /** A password field would drop the line breaks of a key file. */
  function keepLines(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData("text").trim() ?? "";
    if (!pasted.includes("\n")) return;
    event.preventDefault();
    setValue(pasted.replaceAll("\r\n", "\n"));
  }

  return (
    <Dialog
      title={props.name ? text.replace(props.name) : text.add}
      actions={
        <Button type="submit" variant="primary" busy={busy()}>
          {t.agents.save}
        </Button>
      }
      onSubmit={submit}
      onCancel={props.onClose}
    >
      <div class={styles.stack}>
        <Field label={t.agents.name} hint={replaces() ? text.replaces : text.nameHint}>
          {(control) => (
            <Input
              {...control}
              value={name()}
              disabled={props.name !== undefined}
              autocomplete="off"
              autocapitalize="characters"
              spellcheck={false}
              onInput={(event) => setName(event.currentTarget.value)}
            />
          )}
        </Field>
        <Field label={text.value} hint={text.valueHint} error={error()}>
          {(control) => (
            <Input
              {...control}
              type="password"
              value={value()}
              autocomplete="off"
              onPaste={keepLines}
              onInput={(event) => setValue(event.currentTarget.value)}
            />
          )}
        </Field>
      </div>
    </Dialog>
  );
}
