import { Show, untrack, type JSX } from "solid-js";
import type { AgentRef } from "../../../worker/protocol/agent-ref.ts";
import type { TextFile } from "../../../worker/protocol/client/files.ts";
import { attempt, type Result } from "../../../worker/protocol/failure.ts";
import { followAgents, nameOfAgent } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { FileAccess } from "../../client/files.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { CopyButton } from "../../ui/CopyButton.tsx";
import { FailureNote } from "../../ui/FailureNote.tsx";
import { formatNumber } from "../../ui/format.ts";
import { Section } from "../../ui/Page.tsx";
import styles from "./Agents.module.css";
import { LineSetting, PromptSetting, WithSettings } from "./fields.tsx";
import { LongText } from "./LongText.tsx";
import { createSettings } from "./settings.ts";
import type { AgentTabProps } from "./tabs.ts";

export default function PromptTab(props: AgentTabProps): JSX.Element {
  const text = t.agents.prompt;
  const agent = untrack(() => props.agent);
  const settings = createSettings({ agent });
  return (
    <WithSettings settings={settings}>
      <div class={styles.grid}>
        <LineSetting settings={settings} name="name" shownAs={(name) => nameOfAgent({ name })} />
        <LineSetting settings={settings} name="description" />
      </div>
      <Section title={text.title} description={text.description}>
        <FileText agent={agent} path="AGENTS.md" {...text.instructions} />
        <FileText agent={agent} path="SOUL.md" {...text.soul} />
        <PromptSetting settings={settings} name="system_prompt" />
      </Section>
      <Assembled agent={agent} />
    </WithSettings>
  );
}

function FileText(props: {
  agent: AgentRef;
  path: string;
  label: string;
  placeholder: string;
}): JSX.Element {
  const { client } = useEngine();
  const { agent, path } = untrack(() => ({ ...props }));
  const files = new FileAccess(client, { agent });
  const read = (): Promise<Result<Partial<TextFile>>> =>
    attempt(async () => ((await files.stat([path]))[0] ? files.text(path) : {}));
  const file = followAgents(client, read);

  /** The agent may have written the file since the edit began. */
  async function save(text: string, base: string): Promise<Result<unknown>> {
    const now = await read();
    if (!now.ok) return now;
    const { text: stored = "", version } = now.value;
    const result =
      stored === base
        ? await client.submit("file.save", { place: { agent }, path, text, version, asUtf8: true })
        : { ok: false as const, error: { code: "conflict", message: t.agents.conflict(path) } };
    await file.refresh();
    return result;
  }

  return (
    <>
      <FailureNote failure={file.failure()} />
      <Show when={file.value()}>
        {(stored) => (
          <LongText
            label={props.label}
            placeholder={props.placeholder}
            stored={stored().text ?? ""}
            onSave={save}
          />
        )}
      </Show>
    </>
  );
}

function Assembled(props: AgentTabProps): JSX.Element {
  const text = t.agents.assembled;
  const { client } = useEngine();
  const preview = followAgents(client, () => client.query("agent.preview", { agent: props.agent }));
  return (
    <Section title={text.title} description={text.description}>
      <FailureNote failure={preview.failure()} />
      <Show when={preview.value()}>
        {(shown) => (
          <>
            <div class={styles.row}>
              <Badge tone="accent">{text.promptTokens(formatNumber(shown().promptTokens))}</Badge>
              <Badge>{text.toolTokens(formatNumber(shown().toolTokens))}</Badge>
              <CopyButton text={shown().prompt} />
            </div>
            <pre class={styles.text} tabIndex={0}>
              {shown().prompt}
            </pre>
          </>
        )}
      </Show>
    </Section>
  );
}
