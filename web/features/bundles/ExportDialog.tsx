import { createSignal, For, Show, untrack, type JSX } from "solid-js";
import type { ExportChoices } from "../../../worker/protocol/client/bundles.ts";
import { EXPORT_FORMATS } from "../../../worker/protocol/export-formats.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { download } from "../../ui/download.ts";
import { Field, Select } from "../../ui/Field.tsx";
import { toast } from "../../ui/toast.ts";
import { Toggle } from "../../ui/Toggle.tsx";
import styles from "./Export.module.css";
import { ExportContents } from "./ExportContents.tsx";
import { Findings } from "./Findings.tsx";

const DEFAULTS: Omit<ExportChoices, "sessionIds"> = {
  format: "bundle",
  checkpoints: false,
  agentFiles: false,
  media: true,
  redact: true,
  remove: [],
  keep: [],
  omit: [],
};

export default function ExportDialog(props: {
  sessionIds: string[];
  onClose: () => void;
}): JSX.Element {
  const { client } = useEngine();
  const text = t.bundles.export;
  const [choices, setChoices] = createSignal({
    ...DEFAULTS,
    sessionIds: untrack(() => [...props.sessionIds]),
  });
  const [show, setShow] = createSignal<string>();
  const [pending, setPending] = createSignal(0);
  const [isSaving, setIsSaving] = createSignal(false);
  const [refusal, setRefusal] = createSignal<string>();

  const change = (changes: Partial<ExportChoices>): void =>
    void setChoices({ ...choices(), ...changes });
  const preview = createAnswer(() => {
    setPending((count) => count + 1);
    return client
      .query("export.preview", { ...choices(), show: show() })
      .finally(() => setPending((count) => count - 1));
  });

  function unsearchable(): number {
    const { pictures = 0, parts = [] } = preview.value() ?? {};
    return choices().media ? pictures + parts.filter(({ state }) => state === "binary").length : 0;
  }

  async function save(): Promise<void> {
    setIsSaving(true);
    const result = await client.query("export.file", choices());
    setIsSaving(false);
    if (!result.ok) return void setRefusal(result.error.message);
    const { name, bytes, mediaType } = result.value;
    download(name, new Blob([bytes], { type: mediaType }));
    toast(text.saved(name));
    props.onClose();
  }

  const toggle = (name: "checkpoints" | "agentFiles" | "media" | "redact"): JSX.Element => (
    <Toggle
      label={text[name]}
      checked={choices()[name]}
      onChange={(on) => change({ [name]: on })}
    />
  );

  return (
    <Dialog
      title={text.title(choices().sessionIds.length)}
      class={styles.dialog}
      refusal={refusal() ?? preview.failure()?.message}
      onCancel={props.onClose}
      actions={
        <Button variant="primary" busy={isSaving()} onClick={() => void save()}>
          {text.save}
        </Button>
      }
    >
      <div class={styles.columns} aria-busy={pending() > 0}>
        <div class={styles.column}>
          <Field label={text.format} hint={text.purposes[choices().format]}>
            {(control) => (
              <Select
                {...control}
                onChange={({ target }) => change({ format: EXPORT_FORMATS[target.selectedIndex] })}
              >
                <For each={EXPORT_FORMATS}>
                  {(format) => (
                    <option
                      value={format}
                      disabled={format === "atif" && choices().sessionIds.length > 1}
                    >
                      {text.formats[format]}
                    </option>
                  )}
                </For>
              </Select>
            )}
          </Field>
          <div class={styles.toggles}>
            <Show when={choices().format === "bundle"}>
              {toggle("checkpoints")}
              {toggle("agentFiles")}
            </Show>
            {toggle("media")}
            {toggle("redact")}
          </div>
          <Show when={!choices().redact}>
            <Callout tone="warning">{text.unredacted}</Callout>
          </Show>
          <Show when={unsearchable()}>
            {(count) => <p class={styles.hint}>{text.unsearchable(count())}</p>}
          </Show>
          <For each={preview.value()?.notes}>
            {(note) => <Callout tone="warning">{note}</Callout>}
          </For>
          <Findings
            findings={preview.value()?.findings ?? []}
            isSearching={pending() > 0}
            choices={choices()}
            onChange={change}
            onShow={setShow}
          />
        </div>
        <Show when={preview.value()}>
          {(found) => (
            <ExportContents
              parts={found().parts}
              shown={found().shown}
              choices={choices()}
              onChange={change}
              onShow={setShow}
            />
          )}
        </Show>
      </div>
    </Dialog>
  );
}
