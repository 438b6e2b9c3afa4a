import { createSignal, For, onMount, Show, type JSX } from "solid-js";
import type { SpendingCaps } from "../../../worker/protocol/client/control.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { Field, Input } from "../../ui/Field.tsx";
import { formatCost } from "../../ui/format.ts";
import { Section } from "../../ui/Page.tsx";
import { toast, toastFailure, valueOrToast } from "../../ui/toast.ts";
import styles from "./CapsSection.module.css";

const CAPS = ["task_usd", "day_usd"] as const;

export function CapsSection(): JSX.Element {
  const { client } = useEngine();
  const text = t.control.caps;
  const [caps, setCaps] = createSignal<SpendingCaps & { spentToday: number }>();
  const [invalid, setInvalid] = createSignal<keyof SpendingCaps>();

  onMount(() => void valueOrToast(client.query("caps.get", {})).then(setCaps));

  async function save(name: keyof SpendingCaps, typed: string): Promise<void> {
    const dollars = typed.trim()
      ? Number(typed.replace("$", "").replace(/,(\d\d?)$/, ".$1"))
      : undefined;
    const isValid = dollars === undefined || (Number.isFinite(dollars) && dollars > 0);
    setInvalid(isValid ? undefined : name);
    if (!isValid) return;
    const next = setCaps((before) => before && { ...before, [name]: dollars });
    if (await toastFailure(client.submit("caps.set", next ?? {}))) toast(text.saved);
  }

  return (
    <Section title={text.title} description={text.description}>
      <Show when={caps()}>
        {(current) => (
          <div class={styles.caps}>
            <For each={CAPS}>
              {(name) => (
                <Field
                  label={text.labels[name]}
                  hint={name === "day_usd" && text.today(formatCost(current().spentToday))}
                  error={invalid() === name ? text.invalid : undefined}
                >
                  {(control) => (
                    <Input
                      {...control}
                      inputMode="decimal"
                      placeholder={text.none}
                      value={current()[name] ?? ""}
                      onChange={(event) => void save(name, event.currentTarget.value)}
                    />
                  )}
                </Field>
              )}
            </For>
          </div>
        )}
      </Show>
    </Section>
  );
}
