import { useNavigate } from "@solidjs/router";
import Plus from "lucide-solid/icons/plus";
import { createSignal, For, Index, Show, type JSX } from "solid-js";
import type { AgentRef } from "../../../worker/protocol/agent-ref.ts";
import type { ExtensionView } from "../../../worker/protocol/client/extensions.ts";
import type { Result } from "../../../worker/protocol/failure.ts";
import { findCommand } from "../../../worker/protocol/slash/command.ts";
import { followAgents } from "../../client/agents.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Badge } from "../../ui/Badge.tsx";
import { Button, ButtonLink } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { FailureNote } from "../../ui/FailureNote.tsx";
import { NameDialog } from "../../ui/NameDialog.tsx";
import { Section } from "../../ui/Page.tsx";
import { revealHidden } from "../../ui/plain-text.ts";
import { toastFailure } from "../../ui/toast.ts";
import { COMMANDS } from "../commands/list.tsx";
import { fileHref } from "./address.ts";
import styles from "./Agents.module.css";

const PATHS = {
  tool: (name: string) => `tools/${name}.yaml`,
  command: (name: string) => `commands/${name}.md`,
};

/** An agent's custom tools, or its custom slash commands. */
export function Extensions(props: { agent: AgentRef; kind: ExtensionView["kind"] }): JSX.Element {
  const words = t.agents.extensions;
  const text = (): typeof words.tool => words[props.kind];
  const { client } = useEngine();
  const navigate = useNavigate();
  const all = followAgents(client, () => client.query("extension.list", props.agent));
  const shown = (): ExtensionView[] => all.value()?.filter(({ kind }) => kind === props.kind) ?? [];
  const [isAdding, setAdding] = createSignal(false);
  const [reviewed, setReviewed] = createSignal<ExtensionView>();

  function problemOf({ kind, name, problem }: ExtensionView): string | undefined {
    return kind === "command" && findCommand(COMMANDS, name) ? words.taken(name) : problem;
  }

  async function add(typed: string): Promise<Result<unknown>> {
    const [agent, kind] = [props.agent, props.kind];
    const name = typed.replace(/^\//, "").toLowerCase();
    const refusal = (message: string): Result<never> => ({
      ok: false,
      error: { code: "bad_input", message },
    });
    if (!/^[a-z][\w-]{0,63}$/.test(name)) return refusal(words.badName);
    const isBuiltin = kind === "command" && findCommand(COMMANDS, name);
    if (isBuiltin || shown().some((one) => one.name === name)) return refusal(words.taken(name));
    const path = PATHS[kind](name);
    const saved = await client.submit("file.save", { place: { agent }, path, text: text().sample });
    if (saved.ok) navigate(fileHref(agent.agentId, path));
    return saved;
  }

  function approve({ files }: ExtensionView): void {
    void toastFailure(client.submit("extension.approve", { agent: props.agent, files }));
    setReviewed(undefined);
  }

  return (
    <Section title={text().title} description={text().description}>
      <FailureNote failure={all.failure()} />
      <Show when={shown().length > 0}>
        <ul class={styles.list} aria-label={text().title}>
          <Index each={shown()}>
            {(one) => (
              <li>
                <div class={styles.about}>
                  <strong>
                    <code>{(props.kind === "command" ? "/" : "") + one().name}</code>
                    <Show when={one().state === "unapproved"}>
                      <Badge tone="warning">{words.waiting}</Badge>
                    </Show>
                  </strong>
                  <span data-problem={problemOf(one()) !== undefined}>
                    {problemOf(one()) ?? one().description}
                  </span>
                </div>
                <Show when={one().state === "unapproved"}>
                  <Button size="sm" onClick={() => setReviewed(one())}>
                    {words.review}
                  </Button>
                </Show>
                <ButtonLink
                  size="sm"
                  variant="ghost"
                  href={fileHref(props.agent.agentId, one().files[0]?.path ?? "")}
                >
                  {words.edit}
                </ButtonLink>
              </li>
            )}
          </Index>
        </ul>
      </Show>
      <div class={styles.row}>
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {text().add}
        </Button>
      </div>
      <Show when={isAdding()}>
        <NameDialog
          naming={{
            title: text().add,
            label: t.agents.name,
            confirmLabel: t.agents.create,
            apply: add,
          }}
          onClose={() => setAdding(false)}
        />
      </Show>
      <Show when={reviewed()} keyed>
        {(one) => (
          <Dialog
            class={styles.wide}
            title={words.reviewTitle(one.name)}
            actions={
              <Button variant="primary" onClick={() => approve(one)}>
                {words.approve}
              </Button>
            }
            onCancel={() => setReviewed(undefined)}
          >
            <p>{words.reviewText}</p>
            <For each={one.files}>
              {(file) => (
                <figure class={styles.file}>
                  <figcaption>{revealHidden(file.path)}</figcaption>
                  <pre class={styles.text} tabIndex={0}>
                    {revealHidden(file.text)}
                  </pre>
                </figure>
              )}
            </For>
          </Dialog>
        )}
      </Show>
    </Section>
  );
}
