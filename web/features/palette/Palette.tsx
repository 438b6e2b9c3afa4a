import { useNavigate } from "@solidjs/router";
import Search from "lucide-solid/icons/search";
import X from "lucide-solid/icons/x";
import {
  createEffect,
  createMemo,
  createSignal,
  createUniqueId,
  Index,
  type JSX,
  onCleanup,
  onMount,
  Show,
  untrack,
} from "solid-js";
import { Dynamic } from "solid-js/web";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { IconButton } from "../../ui/Button.tsx";
import { setDrawerOpen } from "../../ui/drawer.ts";
import { isComposing } from "../../ui/keys.ts";
import { createCommands } from "./commands.ts";
import { actions, conversations, type Entry, pages } from "./entries.ts";
import styles from "./Palette.module.css";
import { search } from "./search.ts";
import { offer, setPaletteOpen } from "./state.ts";

const STEPS: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 };

/** Focus stays in the field throughout. */
export function Palette(): JSX.Element {
  const { sessions } = useEngine();
  const navigate = useNavigate();
  const id = createUniqueId();
  const [query, setQuery] = createSignal("");
  const [position, setPosition] = createSignal(0);
  const offered = untrack(offer);
  const commands = offered && createCommands(offered, query);
  const places = createMemo(() => [actions(), conversations(sessions.conversations()), pages()]);
  const groups = createMemo(
    () =>
      commands?.lines() ?? search([...places(), ...(commands ? [commands.all()] : [])], query()),
  );
  const entries = createMemo(() => groups().flatMap((group) => group.entries));
  const current = createMemo(() => entries()[Math.min(position(), entries().length - 1)]);
  const idOf = (entry?: Entry): string | undefined => entry && `${id}-${entries().indexOf(entry)}`;
  const currentId = createMemo(() => idOf(current()));
  let dialog: HTMLDialogElement | undefined;

  onMount(() => dialog?.showModal());
  // Closing hands focus back, which removing does not.
  onCleanup(() => dialog?.close());
  createEffect(() => {
    query();
    document.getElementById(currentId() ?? "")?.scrollIntoView({ block: "nearest" });
  });

  function type(text: string): void {
    setQuery(text);
    setPosition(0);
  }

  function choose({ action }: Entry): void {
    if ("fill" in action) return type(action.fill);
    setPaletteOpen(false);
    setDrawerOpen(false);
    if ("href" in action) navigate(action.href);
    else action.run();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const [chosen, step, all] = [current(), STEPS[event.key], entries()];
    if (!chosen || isComposing(event) || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (step) setPosition((all.indexOf(chosen) + step + all.length) % all.length);
    else if (!event.repeat) choose(chosen);
  }

  return (
    <dialog
      ref={(element) => (dialog = element)}
      class={styles.palette}
      aria-label={t.palette.title}
      onCancel={() => setPaletteOpen(false)}
      // Only the backdrop counts as the dialog itself.
      onClick={({ target }) => target === dialog && setPaletteOpen(false)}
    >
      <div class={styles.field}>
        <Search />
        <input
          role="combobox"
          aria-label={t.palette.title}
          aria-autocomplete="list"
          aria-controls={id}
          aria-expanded={entries().length > 0}
          aria-activedescendant={currentId()}
          placeholder={commands ? t.palette.placeholderWithCommands : t.palette.placeholder}
          autocapitalize="off"
          autocomplete="off"
          spellcheck={false}
          enterkeyhint="go"
          value={query()}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <IconButton icon={X} label={t.composer.close} onClick={() => setPaletteOpen(false)} />
      </div>
      <div
        id={id}
        class={styles.list}
        role="listbox"
        aria-label={t.composer.suggestions}
        tabIndex={-1}
        hidden={entries().length === 0}
        onMouseDown={(event) => event.preventDefault()}
      >
        <Index each={groups()}>
          {(group) => (
            <div role="group" aria-label={group().title}>
              <div class={styles.heading} aria-hidden="true">
                {group().title}
              </div>
              <Index each={group().entries}>
                {(entry) => (
                  <div
                    id={idOf(entry())}
                    class={styles.entry}
                    role="option"
                    aria-selected={entry() === current()}
                    onMouseMove={() => setPosition(entries().indexOf(entry()))}
                    onClick={() => choose(entry())}
                  >
                    <Dynamic component={entry().icon} />
                    <span class="truncate">{entry().label}</span>
                    <small class="truncate">{entry().detail}</small>
                  </div>
                )}
              </Index>
            </div>
          )}
        </Index>
      </div>
      <div role="status">
        <Show when={entries().length === 0}>
          <p class={styles.nothing}>{t.palette.nothing}</p>
        </Show>
      </div>
      <p class={styles.keys} aria-hidden="true">
        <kbd>↑</kbd>
        <kbd>↓</kbd> <span>{t.palette.keys.move}</span>
        <kbd>Enter</kbd> <span>{t.palette.keys.choose}</span>
        <kbd>Esc</kbd> <span>{t.palette.keys.close}</span>
      </p>
    </dialog>
  );
}
