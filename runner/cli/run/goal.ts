import { FloeError } from "../../../worker/protocol/failure.ts";
import { parseBudget } from "../../../worker/protocol/goal.ts";

/** The flag takes whatever follows it, and in `--goal "Port the tests"` that is the task. */
export function readGoal(given: string | true): { budget?: number; words?: string } {
  if (given === true) return {};
  const budget = parseBudget(given);
  if (budget !== undefined) return { budget };
  if (!/^[-$\d.][!-~]*$/.test(given)) return { words: given };
  throw new FloeError("bad_input", `--goal takes a budget such as 500k or 2m, not "${given}".`);
}
