import { fromBase64, toBase64 } from "../../worker/protocol/base64.ts";
import {
  KILLED,
  type Program,
  type ProgramEvent,
  type ProgramInput,
} from "../../worker/protocol/container.ts";
import type { Instance } from "./api.ts";
import { Line } from "./line.ts";
import { SCRIPTS_FOLDER } from "./scripts.ts";

const STDIN_PIECE_BYTES = 32 * 1024;

export type LauncherOrder =
  | { type: "start"; program: Program }
  | { type: "stdin"; data: string }
  | { type: "end" | "interrupt" | "taken" };

type Report =
  { type: "output"; stream: "stdout" | "stderr"; data: string } | { type: "exit"; code: number };

/** The page's end of inside/launcher.js. */
export class RunningProgram {
  #ended = false;

  private constructor(private readonly line: Line<LauncherOrder, Report>) {}

  static async start(instance: Instance, program: Program): Promise<RunningProgram> {
    const args = [`${SCRIPTS_FOLDER}/launcher.js`];
    const line = await Line.open<LauncherOrder, Report>(instance, args);
    await line.send({ type: "start", program });
    return new RunningProgram(line);
  }

  async next(): Promise<ProgramEvent> {
    const report = await this.line.receive().catch(() => undefined);
    if (report?.type !== "output") {
      this.#end();
      return report ?? KILLED;
    }
    this.#order({ type: "taken" });
    return { type: "output", stream: report.stream, bytes: fromBase64(report.data) };
  }

  tell(input: ProgramInput): void {
    if (input.type === "kill") return this.#end();
    if (input.type !== "stdin") return this.#order({ type: input.type });
    for (let at = 0; at < input.bytes.length; at += STDIN_PIECE_BYTES) {
      const data = toBase64(input.bytes.subarray(at, at + STDIN_PIECE_BYTES));
      this.#order({ type: "stdin", data });
    }
  }

  #order(order: LauncherOrder): void {
    // If the launcher has died, `next` tells of it.
    if (!this.#ended) this.line.send(order).catch(() => {});
  }

  #end(): void {
    if (!this.#ended) this.line.close();
    this.#ended = true;
  }
}
