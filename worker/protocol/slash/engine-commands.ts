// The slash commands that need only an engine, and so suit any front end.
import { FloeError, unwrap } from "../failure.ts";
import { parseBudget } from "../goal.ts";
import type { ModelRef } from "../model.ts";
import { APPROVAL_MODES, THINKING_LEVELS } from "../settings.ts";
import { type CommandContext, countIn, sessionOf, type SlashCommand } from "./command.ts";

/** A smaller number at the start of an objective is one of its words: "3 tests pass". */
const LEAST_BUDGET = 10_000;

const SETTING_NAMES = { model: "Model", thinking: "Thinking", approval: "Approval mode" };

const goal: SlashCommand = {
  name: "goal",
  takes: "[BUDGET] OBJECTIVE",
  summary: "Work until an objective is met, within a budget such as 500k",
  async run(argument, context) {
    const [first = ""] = argument.split(/\s/, 1);
    const tokens = parseBudget(first);
    const budget = tokens && (tokens >= LEAST_BUDGET || /k$/i.test(first)) ? tokens : undefined;
    const objective = budget ? argument.slice(first.length).trim() : argument;
    if (!objective) {
      throw new FloeError("bad_input", "Name the objective, as in /goal 500k make the tests pass.");
    }
    const sessionId = await context.openSession();
    unwrap(await context.client.submit("goal.start", { sessionId, objective, budget }));
    return undefined;
  },
};

const compact: SlashCommand = {
  name: "compact",
  aliases: ["history-compact"],
  takes: "[N]",
  summary: "Summarise the context, or only its oldest N exchanges",
  async run(argument, context) {
    const input = { sessionId: sessionOf(context), exchanges: countIn(argument) };
    unwrap(await context.client.submit("session.compact", input));
    return undefined;
  },
};

const clear: SlashCommand = {
  name: "clear",
  aliases: ["history-clear"],
  summary: "Empty the model's context. The transcript and the files stay",
  async run(_argument, context) {
    const sessionId = sessionOf(context);
    unwrap(await context.client.submit("session.compact", { sessionId, mode: "discard" }));
    return undefined;
  },
};

const labelOf = ({ provider, model_id }: ModelRef): string => `${provider}/${model_id}`;

async function modelsOf({ client }: CommandContext): Promise<(ModelRef & { name: string })[]> {
  return unwrap(await client.query("model.list", {}));
}

const model: SlashCommand = {
  name: "model",
  takes: "NAME",
  summary: "Go on with another model",
  async choices(context) {
    const current = context.settings.model;
    return currentFirst((await modelsOf(context)).map(labelOf), current && labelOf(current));
  },
  async run(argument, context) {
    const current = context.settings.model;
    if (!argument)
      return current ? told(context, "model", labelOf(current)) : "No model is chosen.";
    const wanted = argument.toLowerCase();
    const all = await modelsOf(context);
    const where = (fits: (name: string) => boolean): ModelRef[] =>
      all.filter((one) =>
        [labelOf(one), one.model_id, one.name].some((name) => fits(name.toLowerCase())),
      );
    const exact = where((name) => name === wanted);
    const found = exact.length > 0 ? exact : where((name) => name.includes(wanted));
    const [match] = found;
    if (!match || found.length > 1) throw noChoice(argument, (match ? found : all).map(labelOf));
    await context.update({ model: { provider: match.provider, model_id: match.model_id } });
    return told(context, "model", labelOf(match));
  },
};

const thinking: SlashCommand = {
  name: "thinking",
  takes: "LEVEL",
  summary: "Set how hard the model thinks",
  choices: ({ settings }) => currentFirst(THINKING_LEVELS, settings.thinking_level),
  async run(argument, context) {
    const level = choose(argument.replace(/^off$/i, "none"), THINKING_LEVELS);
    if (level) await context.update({ thinking_level: level });
    return told(context, "thinking", level ?? context.settings.thinking_level);
  },
};

const approve: SlashCommand = {
  name: "approve",
  takes: "MODE",
  summary: "Set which tools run without asking",
  choices: ({ settings }) => currentFirst(APPROVAL_MODES, settings.approval_mode),
  async run(argument, context) {
    const mode = choose(argument, APPROVAL_MODES);
    if (mode) await context.update({ approval_mode: mode });
    return told(context, "approval", mode ?? context.settings.approval_mode);
  },
};

const unsafe: SlashCommand = {
  name: "unsafe",
  summary: "Run every tool without asking, as /approve allow-all",
  run: (_argument, context) => approve.run("allow-all", context),
};

export const ENGINE_COMMANDS = [goal, compact, clear, model, thinking, approve, unsafe];

function told(context: CommandContext, setting: keyof typeof SETTING_NAMES, value = ""): string {
  return `${(context.settingNames ?? SETTING_NAMES)[setting]}: ${value}`;
}

/** A hasty Enter takes the first choice, and so changes nothing. */
function currentFirst(choices: readonly string[], current?: string): string[] {
  return choices.toSorted((a, b) => Number(b === current) - Number(a === current));
}

function choose<Choice extends string>(
  argument: string,
  choices: readonly Choice[],
): Choice | undefined {
  const choice = choices.find((one) => one === argument.toLowerCase());
  if (argument && !choice) throw noChoice(argument, choices);
  return choice;
}

function noChoice(argument: string, choices: readonly string[]): FloeError {
  return new FloeError("bad_input", `For "${argument}", choose one of: ${choices.join(", ")}.`);
}
