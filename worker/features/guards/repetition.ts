import type { HistoryEntry, Step } from "../../loop/context.ts";

/** A model may also go round between two or three calls. */
const LONGEST_CYCLE = 3;
/** No guard looks further back than this many replies. */
const LOOK_BACK = 24;

export const WARNING =
  "Floe: you have made the same calls with the same results several times over. Do something " +
  "else, or stop and tell the user what is in the way. If you go on, the task will be stopped.";

/** How many times in a row the latest calls gave the same results, and whether that was pointed out. */
export function repetitionIn(history: readonly HistoryEntry[]): { times: number; warned: boolean } {
  const turns: Step[][] = [];
  let turnsSinceWarning = Infinity;
  for (let index = history.length - 1; turns.length < LOOK_BACK; index--) {
    const entry = history[index];
    if (entry?.role === "assistant") {
      // Waiting for a process or a subagent is the same call by design.
      if (entry.steps.some(({ call }) => call.name.startsWith("input_"))) break;
      if (entry.steps.length > 0) turns.push(entry.steps);
      continue;
    }
    const [part] = entry?.parts ?? [];
    const said = part?.type === "text" && part.sender === "harness" ? part.text : "";
    if (said === WARNING) turnsSinceWarning = Math.min(turnsSinceWarning, turns.length);
    else if (!said.startsWith("[goal]")) break;
  }

  let most = { times: 1, length: 0 };
  for (let cycle = 1; cycle <= LONGEST_CYCLE; cycle++) {
    let length = cycle;
    while (isRepeat(turns[length], turns[length - cycle])) length++;
    const times = Math.floor(length / cycle);
    if (times > most.times) most = { times, length };
  }
  return { times: most.times, warned: turnsSinceWarning < most.length };
}

function isRepeat(earlier: Step[] | undefined, later: Step[] = []): boolean {
  return earlier?.map(signatureOf).join("\n") === later.map(signatureOf).join("\n");
}

/** A call's `description` is only a label, and models vary it. */
function signatureOf({ sent, output }: Step): string {
  const withoutLabel = sent.arguments.replace(/"description"\s*:\s*"(?:[^"\\]|\\.)*"/, "");
  return `${sent.name} ${withoutLabel} ${output?.output ?? ""}`;
}
