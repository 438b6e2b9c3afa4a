import { compileProgram } from "../program.ts";
import type { Served, Work } from "./workload.ts";

/** Runs one task. It is given the text of the reply that will end it. */
type Contend = (lastWords: string) => Promise<unknown>;

export interface TimingModel {
  url: string;
  serve(work: Work, compacts: boolean, contend: Contend): Promise<Served>;
  /** Milliseconds a turn, for a task that begins its conversation. */
  time(work: Work, contend: Contend): Promise<number>;
  stop(): Promise<void>;
}

export async function startTimingModel(): Promise<TimingModel> {
  const program = (await compileProgram(new URL("./model.ts", import.meta.url)))();

  async function serve(work: Work, compacts: boolean, contend: Contend): Promise<Served> {
    await contend(await program.ask("begin", work, compacts));
    return program.ask("served");
  }

  return {
    url: await program.ask("listen"),
    serve,
    async time(work, contend) {
      const { msPerTurn, hasEveryResult } = await serve(work, false, contend);
      if (!hasEveryResult) throw new Error(`A run of ${work} ended without all of its results.`);
      return msPerTurn;
    },
    stop: program.stop,
  };
}
