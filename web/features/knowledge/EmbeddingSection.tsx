import Cpu from "lucide-solid/icons/cpu";
import { createSignal, For, Show, type JSX } from "solid-js";
import type { ModelView } from "../../../worker/protocol/client/models.ts";
import { createAnswer } from "../../client/answer.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button, ButtonLink } from "../../ui/Button.tsx";
import { Callout } from "../../ui/Callout.tsx";
import { Field, Input, Select } from "../../ui/Field.tsx";
import { Section } from "../../ui/Page.tsx";
import { toast, toastFailure } from "../../ui/toast.ts";
import type { AgentTabProps } from "../agents/tabs.ts";
import styles from "./Knowledge.module.css";

const USUAL_MODELS = new Map([
  ["openai", "text-embedding-3-small"],
  ["openrouter", "openai/text-embedding-3-small"],
  ["google", "gemini-embedding-001"],
  ["ollama", "nomic-embed-text"],
]);

export function EmbeddingSection(props: AgentTabProps & { lacking: number }): JSX.Element {
  const say = t.knowledge.embedding;
  const { client, models } = useEngine();
  const current = createAnswer(() => {
    // The list is read anew after any change to the models.
    models.list();
    return client.query("model.embedding", {});
  });

  async function makeVectors(): Promise<void> {
    const result = await client.submit("knowledge.embed", { agent: props.agent });
    if (!result.ok && result.error.code !== "cancelled")
      toast(result.error.message, { tone: "danger" });
  }

  return (
    <Section title={say.title} description={say.about}>
      <Show
        when={!current.failure() && current.value()}
        fallback={<Choice agent={props.agent} onChosen={() => void makeVectors()} />}
      >
        {(model) => (
          <>
            <div class={styles.list}>
              <div class={styles.row}>
                <div>
                  <h3>{model().name}</h3>
                  <p class={styles.muted}>
                    {model().baseUrl ? model().providerName : t.onDevice.name}
                  </p>
                </div>
                <Button
                  size="sm"
                  onClick={() => void toastFailure(client.submit("model.setEmbedding", {}))}
                >
                  {say.stop}
                </Button>
              </div>
            </div>
            <Show when={props.lacking > 0}>
              <Callout
                actions={
                  <Button size="sm" onClick={() => void makeVectors()}>
                    {say.make}
                  </Button>
                }
              >
                {say.lacking(props.lacking)}
              </Callout>
            </Show>
          </>
        )}
      </Show>
    </Section>
  );
}

/** A model at an endpoint that is set up already, whose key it shares. */
function Choice(props: AgentTabProps & { onChosen: () => void }): JSX.Element {
  const say = t.knowledge.embedding;
  const { client, models } = useEngine();
  const [index, setIndex] = createSignal(0);
  const [typed, setTyped] = createSignal<string>();
  const [busy, setBusy] = createSignal(false);
  const [problem, setProblem] = createSignal<string>();

  function endpoints(): ModelView[] {
    const able = (models.list() ?? []).filter(
      ({ baseUrl, clientType }) => baseUrl && clientType !== "ant-messages",
    );
    return [...new Map(able.map((one) => [`${one.provider} ${one.baseUrl}`, one])).values()];
  }
  const modelId = (): string =>
    typed() ?? USUAL_MODELS.get(endpoints()[index()]?.provider ?? "") ?? "";

  async function choose(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const endpoint = endpoints()[index()];
    if (!endpoint) return;
    const { provider, runner, written } = endpoint;
    setBusy(true);
    const model = { ...written, provider, runner, model_id: modelId() };
    const result = await client.submit("model.setEmbedding", { model });
    setBusy(false);
    if (result.ok) props.onChosen();
    else setProblem(result.error.message);
  }

  return (
    <form class={styles.stack} onSubmit={(event) => void choose(event)}>
      <Show when={endpoints().length > 0}>
        <div class={styles.columns}>
          <Field label={say.provider}>
            {(control) => (
              <Select
                {...control}
                onChange={(event) => setIndex(event.currentTarget.selectedIndex)}
              >
                <For each={endpoints()}>
                  {(one, at) => <option selected={at() === index()}>{one.providerName}</option>}
                </For>
              </Select>
            )}
          </Field>
          <Field label={say.model}>
            {(control) => (
              <Input
                {...control}
                required
                value={modelId()}
                onInput={(event) => setTyped(event.currentTarget.value)}
              />
            )}
          </Field>
        </div>
      </Show>
      <Show when={problem()}>
        <Callout tone="danger">{problem()}</Callout>
      </Show>
      <div class={styles.actions}>
        <Show when={endpoints().length > 0}>
          <Button type="submit" busy={busy()}>
            {say.use}
          </Button>
        </Show>
        <ButtonLink
          href={`/models/on-device?agent=${encodeURIComponent(props.agent.agentId)}`}
          icon={Cpu}
        >
          {say.onDevice}
        </ButtonLink>
      </div>
    </form>
  );
}
