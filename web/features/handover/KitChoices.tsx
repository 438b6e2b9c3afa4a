import { For, type JSX, Show } from "solid-js";
import type { Luggage, RunnableView, Stranger } from "../../../worker/protocol/client/handover.ts";
import { t } from "../../strings/index.ts";
import { revealHidden } from "../../ui/plain-text.ts";
import { Toggle } from "../../ui/Toggle.tsx";
import { formatList } from "../../ui/format.ts";
import styles from "./Handover.module.css";

export interface Chosen {
  sendsKey: boolean;
  sendsVault: boolean;
  approves: RunnableView[];
  introduces: string[];
}

interface KitChoicesProps {
  luggage: Luggage;
  strangers: Stranger[];
  chosen: Chosen;
  onChange: (change: Partial<Chosen>) => void;
}

/** All that reaches a runner only if the person ticks it. */
export function KitChoices(props: KitChoicesProps): JSX.Element {
  const say = t.handover.choices;

  function labelOf({ kind, key }: RunnableView): string {
    // A hook has no name, and is known by all that it says.
    if (kind === "hooks") return say.hook;
    const name = key.slice(key.indexOf("/") + 1);
    return kind === "mcp" || kind === "schedules" ? say[kind](name) : say.file(name);
  }

  return (
    <>
      <Show when={props.luggage.hasKey}>
        <div class={styles.choice}>
          <Toggle
            label={say.key}
            checked={props.chosen.sendsKey}
            onChange={(sendsKey) => props.onChange({ sendsKey })}
          />
          <p>{say.keyHint}</p>
        </div>
      </Show>
      <Show when={props.luggage.secrets.length > 0}>
        <div class={styles.choice}>
          <Toggle
            label={say.vault}
            checked={props.chosen.sendsVault}
            onChange={(sendsVault) => props.onChange({ sendsVault })}
          />
          <p>{formatList(props.luggage.secrets)}</p>
        </div>
      </Show>
      <For each={props.luggage.runnables}>
        {(runnable) => (
          <div class={styles.choice}>
            <Toggle
              label={labelOf(runnable)}
              checked={props.chosen.approves.includes(runnable)}
              onChange={(on) =>
                props.onChange({ approves: toggled(props.chosen.approves, runnable, on) })
              }
            />
            <pre tabIndex={0}>{revealHidden(runnable.content)}</pre>
          </div>
        )}
      </For>
      <For each={props.strangers}>
        {({ id, name, rights }) => (
          <div class={styles.choice}>
            <Toggle
              label={say.introduce(name)}
              checked={props.chosen.introduces.includes(id)}
              onChange={(on) =>
                props.onChange({ introduces: toggled(props.chosen.introduces, id, on) })
              }
            />
            <p>{t.handover.introduce.text(rights)}</p>
          </div>
        )}
      </For>
    </>
  );
}

function toggled<Item>(list: Item[], item: Item, isIn: boolean): Item[] {
  return [...list.filter((other) => other !== item), ...(isIn ? [item] : [])];
}
