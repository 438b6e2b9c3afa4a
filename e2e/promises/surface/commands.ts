import type { Argument, Command, Option } from "commander";

/** A command's synopsis, then its flags, a line each. Descriptions are no promise, and are left out. */
export function reportCommands(command: Command, above: string[] = []): string {
  const path = [...above, [command.name(), ...command.aliases()].join("|")];
  const words = [...path, ...command.registeredArguments.map(describeArgument)];
  const isDefault = command.parent?._defaultCommandName === command.name();
  const synopsis = words.join(" ") + (isDefault ? "; the default" : "");
  const flags = command.options.map((option) => `  ${describeOption(option)}\n`).sort();
  const below = command.commands.map((one) => reportCommands(one, path)).sort();
  return [`${synopsis}\n${flags.join("")}`, ...below].join("\n");
}

function describeArgument(argument: Argument): string {
  const name =
    (argument.argChoices?.join("|") ?? argument.name()) + (argument.variadic ? "..." : "");
  return argument.required ? `<${name}>` : `[${name}]`;
}

function describeOption({ flags, mandatory, argChoices, defaultValue, envVar }: Option): string {
  const notes = [
    mandatory && "required",
    argChoices && `one of ${argChoices.join(", ")}`,
    defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`,
    envVar && `or $${envVar}`,
  ];
  return [flags, ...notes.filter(Boolean)].join("; ");
}
