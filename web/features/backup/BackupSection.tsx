import { useSearchParams } from "@solidjs/router";
import Upload from "lucide-solid/icons/upload";
import Download from "lucide-solid/icons/download";
import { createSignal, onMount, Show, type JSX } from "solid-js";
import { type Backup, MAX_BACKUP_BYTES } from "../../../worker/protocol/client/backup.ts";
import { attempt, FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import { bytesOf, pickFiles } from "../../client/brought-files.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { formatBytes } from "../../ui/format.ts";
import { Section } from "../../ui/Page.tsx";
import { ProblemList } from "../../ui/ProblemList.tsx";
import { toast } from "../../ui/toast.ts";
import styles from "./Backup.module.css";
import { type Chosen, CreateDialog, RestoreDialog } from "./dialogs.tsx";
import { RESTORED } from "../../client/restored.ts";

/** A zip of what cannot be compressed is a little larger than its contents. */
const MAX_FILE_BYTES = MAX_BACKUP_BYTES * 1.01;

export function BackupSection(): JSX.Element {
  const text = t.backup;
  const { client } = useEngine();
  const [search, setSearch] = useSearchParams();
  const [isCreating, setIsCreating] = createSignal(false);
  const [isReading, setIsReading] = createSignal(false);
  const [notes, setNotes] = createSignal<Omit<Backup, "bytes">>();
  const [chosen, setChosen] = createSignal<Chosen>();
  const [refusal, setRefusal] = createSignal<string>();

  onMount(() => {
    if (!(RESTORED in search)) return;
    toast(text.restored);
    setSearch({ [RESTORED]: undefined }, { replace: true });
  });

  async function choose(): Promise<void> {
    const [file] = await pickFiles({ multiple: false });
    if (!file) return;
    setIsReading(true);
    const read = await attempt(async () => {
      if (file.size > MAX_FILE_BYTES) {
        throw new FloeError("too_large", text.tooLarge(formatBytes(MAX_BACKUP_BYTES)));
      }
      const bytes = await bytesOf(file);
      return { bytes, ...unwrap(await client.query("backup.label", { bytes })) };
    });
    setIsReading(false);
    setRefusal(read.ok ? undefined : read.error.message);
    if (read.ok) setChosen(read.value);
  }

  return (
    <Section title={text.title} description={text.description}>
      <div class={styles.buttons}>
        <Button icon={Download} onClick={() => setIsCreating(true)}>
          {text.create}
        </Button>
        <Button icon={Upload} busy={isReading()} onClick={() => void choose()}>
          {text.restore}
        </Button>
      </div>
      <Show when={refusal()}>{(message) => <Callout tone="danger">{message()}</Callout>}</Show>
      <ProblemList title={text.masked} problems={notes()?.masked ?? []} />
      <ProblemList title={text.leftOut} problems={notes()?.leftOut ?? []} />
      <Show when={isCreating()}>
        <CreateDialog onMade={setNotes} onClose={() => setIsCreating(false)} />
      </Show>
      <Show when={chosen()} keyed>
        {(one) => <RestoreDialog chosen={one} onClose={() => setChosen(undefined)} />}
      </Show>
    </Section>
  );
}
