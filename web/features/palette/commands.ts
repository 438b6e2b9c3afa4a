import SquareSlash from "lucide-solid/icons/square-slash";
import { type Accessor, createEffect, createMemo, createSignal, on, onCleanup } from "solid-js";
import { findCommand, usageOf } from "../../../worker/protocol/slash/command.ts";
import { parseInput } from "../../../worker/protocol/slash/input.ts";
import { t } from "../../strings/index.ts";
import type { Entry } from "./entries.ts";
import { type Group, search } from "./search.ts";
import type { CommandOffer } from "./state.ts";

/** A hasty Enter must not run these, so they are completed first unless typed in full. */
const WEIGHTY = ["unsafe", "clear", "undo", "retry"];

export interface PaletteCommands {
  all: Accessor<Group<Entry>>;
  /** Once a command's name and a space are typed: the ways to finish the line. */
  lines: Accessor<Group<Entry>[] | undefined>;
}

export function createCommands(offer: CommandOffer, query: Accessor<string>): PaletteCommands {
  const title = t.palette.commands;
  const [choices, setChoices] = createSignal<string[]>([]);
  const typed = createMemo(() => {
    const input = parseInput(query());
    return input.kind === "slash" && query().includes(" ") ? input : undefined;
  });
  const command = createMemo(() => findCommand(offer.context().commands(), typed()?.name ?? ""));
  const running = (line: string, detail?: string): Entry => ({
    label: line,
    detail,
    icon: SquareSlash,
    action: { run: () => offer.run(line) },
  });

  void offer.refresh();
  createEffect(
    on(command, (chosen) => {
      let isStale = false;
      onCleanup(() => (isStale = true));
      setChoices([]);
      // A command that cannot list its choices says why when it is run.
      Promise.resolve(chosen?.choices?.(offer.context())).then(
        (found = []) => isStale || setChoices(found),
        () => {},
      );
    }),
  );

  function all(): Group<Entry> {
    const entries = offer
      .context()
      .commands()
      .map(({ name, takes, summary }) => {
        const entry = running(`/${name}`, summary);
        if (takes && !takes.endsWith("]")) return { ...entry, action: { fill: `/${name} ` } };
        const isAbridged = WEIGHTY.includes(name) && query().trim() !== entry.label;
        return isAbridged ? { ...entry, action: { fill: entry.label } } : entry;
      });
    return { title, entries, atRest: 0 };
  }

  function lines(): Group<Entry>[] | undefined {
    const [chosen, argument = ""] = [command(), typed()?.argument];
    if (!chosen) return undefined;
    const heading = usageOf(chosen);
    const options = choices().map((choice) => ({
      ...running(`/${chosen.name} ${choice}`),
      label: choice,
    }));
    const found = search([{ title: heading, entries: options }], argument);
    if (found.length > 0) return found;
    return [{ title: heading, entries: [running(query().trim(), chosen.summary)] }];
  }

  return { all, lines };
}
