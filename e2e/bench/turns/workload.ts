// What every contender does: a model asks for one call a turn, and then says that it is done.

export const TURNS = 200;
export const PROMPT = "Go through the files.";

export type Work = "read_file" | "exec_command";

export interface Run {
  work: Work;
  /** The base URL of an OpenAI-style model that serves this run alone. */
  url: string;
  /** Holds `fileName(turn)` for every turn. */
  workspace: string;
}

/** What the model saw of a run. */
export interface Served {
  /** From the first request to the last. */
  msPerTurn: number;
  lastRequestBytes: number;
  hasEveryResult: boolean;
}

export function fileName(turn: number | string): string {
  return `notes-${turn}.txt`;
}

/** Forty lines are about 2 KB. */
export function fileText(turn: number | string, lines = 40): string {
  const line = (n: number): string =>
    `Line ${n} of ${markerOf(turn)}, with a few more words on it.\n`;
  return Array.from({ length: lines }, (_, n) => line(n)).join("");
}

/** What the result of a turn's call must hold. */
export function markerOf(turn: number | string): string {
  return `<${turn}>`;
}

export function argumentsOf(work: Work, turn: number): Record<string, string> {
  return work === "read_file"
    ? { file_path: fileName(turn) }
    : { description: "Print a marker", cmd: `echo '${markerOf(turn)}'` };
}
