import type { Turn } from "../../ports.ts";
import type { ToolOutput } from "../../protocol/messages.ts";
import { conclusion, leaderOf } from "./conclusion.ts";
import report from "./report.sh?raw";
import sales from "./sales.csv?raw";
import { en, type TourWords, zh } from "./words.ts";

/** One reply of the scripted model. */
export interface Scene {
  thinking?: string;
  text?: string;
  calls?: { name: string; input: Record<string, string> }[];
}

/** What the tools returned, a list for each scene so far. */
type Results = (ToolOutput & { name: string })[][];

const RUN_REPORT = "bash report.sh";
const FIRST_REPORT_SCENE = 1;

const SCENES: ((say: TourWords, results: Results) => Scene)[] = [
  (say) => ({
    thinking: say.plan,
    text: say.opening,
    calls: [
      { name: "write_file", input: { file_path: "sales.csv", content: sales } },
      { name: "write_file", input: { file_path: "report.sh", content: report } },
    ],
  }),
  (say) => ({ calls: [command(say.total, RUN_REPORT)] }),
  (say, results) => ({
    thinking: say.doubt,
    text: say.suspicion(leaderOf(firstReport(results))),
    calls: [
      command(say.find, "grep -n Cocao sales.csv"),
      { name: "read_file", input: { file_path: "sales.csv" } },
    ],
  }),
  (say) => ({
    text: say.fix,
    calls: [
      {
        name: "edit_file",
        input: { file_path: "sales.csv", old_string: "Wed,Cocao", new_string: "Wed,Cocoa" },
      },
    ],
  }),
  (say) => ({ calls: [command(say.totalAgain, RUN_REPORT)] }),
];

/** The reply that follows these turns. It depends on nothing else, so a reload changes nothing. */
export function nextScene(turns: Turn[]): Scene {
  const askedAt = turns.findLastIndex((turn) => wordsOfPerson(turn) !== "");
  const say = turns.some((turn) => wordsOfPerson(turn).includes(zh.request)) ? zh : en;
  if (!wordsOfPerson(turns[askedAt]).includes(say.request))
    return { text: say.offScript + say.nextStep };

  const results = turns
    .slice(askedAt)
    .flatMap((turn) => (turn.role === "tool" ? [turn.results] : []));
  const failed = results.flat().find((result) => !succeeded(result));
  if (failed) return { text: say.failed(failed.name) + say.nextStep };

  const scene = SCENES[results.length];
  if (scene) return scene(say, results);
  return { text: conclusion(say, firstReport(results), results.at(-1)?.[0]?.output ?? "", report) };
}

function command(description: string, cmd: string): NonNullable<Scene["calls"]>[number] {
  return { name: "exec_command", input: { description, cmd } };
}

function firstReport(results: Results): string {
  return results[FIRST_REPORT_SCENE]?.[0]?.output ?? "";
}

function succeeded({ stop_reason, exit_code = 0 }: ToolOutput): boolean {
  return stop_reason === "completed" && exit_code === 0;
}

function wordsOfPerson(turn: Turn | undefined): string {
  if (turn?.role !== "user") return "";
  const last = turn.parts.findLast((part) => part.type === "text" && !part.sender);
  return last?.type === "text" ? last.text : "";
}
