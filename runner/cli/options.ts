import { type Command, InvalidArgumentError } from "commander";
import type { Place } from "../node/engine.ts";

export type PlaceFlags = Partial<Place>;

export function withRootOption(command: Command): Command {
  return command.option("--root <dir>", "the data root (default: $FLOE_HOME or ~/.floe/data)");
}

export function withProjectOptions(command: Command): Command {
  return withRootOption(command).option(
    "--project-id <id>",
    "the project (default: default_project)",
  );
}

export function withAgentOptions(command: Command): Command {
  return withProjectOptions(command).option(
    "--agent-id <id>",
    "the agent (default: default_agent)",
  );
}

/** Collects the values of an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function parseCount(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function parsePrice(text: string): number {
  if (!/^\d*\.?\d+$/.test(text))
    throw new InvalidArgumentError("It must be a number, such as 0.25.");
  return Number(text);
}
