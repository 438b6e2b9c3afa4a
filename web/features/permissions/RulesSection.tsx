import Trash from "lucide-solid/icons/trash";
import { createSignal, For, onMount, Show, type JSX } from "solid-js";
import { type ApprovalRule, RULE_KINDS } from "../../../worker/protocol/approval-rules.ts";
import type { Result } from "../../../worker/protocol/failure.ts";
import { runnerIdOf } from "../../../worker/protocol/runner-runtime.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { Input, Select } from "../../ui/Field.tsx";
import { Section } from "../../ui/Page.tsx";
import { valueOrToast } from "../../ui/toast.ts";
import { useDevices } from "../devices/runners.ts";
import { lookOf } from "../runtimes/offers.ts";
import styles from "./permissions.module.css";

export function RulesSection(): JSX.Element {
  const { client } = useEngine();
  const text = t.permissions;
  const [rules, setRules] = createSignal<ApprovalRule[]>([]);
  const [draft, setDraft] = createSignal<ApprovalRule>({ kind: "command", pattern: "" });

  const devices = useDevices();

  function placeName(runtime: string): string {
    const runner = devices.runners?.find(({ id }) => id === runnerIdOf(runtime));
    return runner?.name ?? lookOf(runtime).name;
  }

  async function show(answer: Promise<Result<ApprovalRule[]>>): Promise<boolean> {
    const stored = await valueOrToast(answer);
    if (stored) setRules(stored);
    return stored !== undefined;
  }

  function change(remove: ApprovalRule[], add: ApprovalRule[]): Promise<boolean> {
    const written = add.filter(({ pattern }) => pattern.trim());
    return show(client.submit("rules.change", { remove, add: written }));
  }

  async function addDraft(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const sent = draft();
    if ((await change([], [sent])) && draft() === sent) setDraft({ ...sent, pattern: "" });
  }

  onMount(() => void show(client.query("rules.list", {})));

  return (
    <Section title={text.title} description={text.description}>
      <Show when={rules().length > 0}>
        <ul class={styles.rules}>
          <For each={rules()}>
            {(rule) => (
              <li>
                <span class={styles.kind}>
                  {text.kinds[rule.kind]}
                  <small class="truncate">
                    {rule.runtime ? placeName(rule.runtime) : text.everywhere}
                  </small>
                </span>
                <Input
                  aria-label={text.pattern}
                  value={rule.pattern}
                  spellcheck={false}
                  onChange={(event) =>
                    void change([rule], [{ ...rule, pattern: event.currentTarget.value }])
                  }
                />
                <IconButton
                  icon={Trash}
                  label={text.remove(rule.pattern)}
                  onClick={() => void change([rule], [])}
                />
              </li>
            )}
          </For>
        </ul>
      </Show>
      <form class={styles.add} onSubmit={(event) => void addDraft(event)}>
        <Select
          aria-label={text.kind}
          onChange={({ currentTarget: { selectedIndex } }) =>
            setDraft({ ...draft(), kind: RULE_KINDS[selectedIndex] ?? "command" })
          }
        >
          <For each={RULE_KINDS}>{(kind) => <option>{text.kinds[kind]}</option>}</For>
        </Select>
        <Input
          aria-label={text.newPattern}
          placeholder={text.examples[draft().kind]}
          spellcheck={false}
          value={draft().pattern}
          onInput={(event) => setDraft({ ...draft(), pattern: event.currentTarget.value })}
        />
        <Button type="submit" disabled={!draft().pattern.trim()}>
          {text.add}
        </Button>
      </form>
    </Section>
  );
}
