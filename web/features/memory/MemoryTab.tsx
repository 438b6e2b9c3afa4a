import Download from "lucide-solid/icons/download";
import Upload from "lucide-solid/icons/upload";
import { createSignal, type JSX } from "solid-js";
import { MEMORY_LIMITS } from "../../../worker/protocol/client/memory.ts";
import { attempt, unwrap } from "../../../worker/protocol/failure.ts";
import { pickFiles, readFiles } from "../../client/brought-files.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button } from "../../ui/Button.tsx";
import { download } from "../../ui/download.ts";
import { Section } from "../../ui/Page.tsx";
import { ProblemList } from "../../ui/ProblemList.tsx";
import { toast, valueOrToast } from "../../ui/toast.ts";
import { SectionSwitch } from "../agents/SectionSwitch.tsx";
import type { AgentTabProps } from "../agents/tabs.ts";
import styles from "./Memory.module.css";
import { Scopes } from "./Scopes.tsx";

export default function MemoryTab(props: AgentTabProps): JSX.Element {
  const text = t.memory;
  const { client } = useEngine();
  const [busy, setBusy] = createSignal<"export" | "import">();
  const [problems, setProblems] = createSignal<string[]>([]);

  async function exportAll(): Promise<void> {
    const agent = props.agent;
    setBusy("export");
    const zip = await valueOrToast(client.query("memory.export", { agent }));
    setBusy(undefined);
    if (zip) download(`${agent.agentId}-memory.zip`, new Blob([new Uint8Array(zip)]));
  }

  async function importPicked(): Promise<void> {
    const agent = props.agent;
    const chosen = await pickFiles();
    if (chosen.length === 0) return;
    setBusy("import");
    const result = await attempt(async () => {
      const files = await readFiles(chosen, MEMORY_LIMITS);
      return unwrap(await client.submit("memory.import", { agent, files }));
    });
    setBusy(undefined);
    setProblems(result.ok ? result.value.skipped : [result.error.message]);
    if (result.ok) toast(text.imported(result.value));
  }

  return (
    <Section title={text.title} description={text.intro}>
      <div class={styles.bar}>
        <Button icon={Download} busy={busy() === "export"} onClick={() => void exportAll()}>
          {text.export}
        </Button>
        <Button icon={Upload} busy={busy() === "import"} onClick={() => void importPicked()}>
          {text.import}
        </Button>
      </div>
      <ProblemList title={text.notImported} problems={problems()} />
      <Scopes owner={{ agent: props.agent }} />
      <SectionSwitch agent={props.agent} section="memory" label={text.enabled} />
    </Section>
  );
}
