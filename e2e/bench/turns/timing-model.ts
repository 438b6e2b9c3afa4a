import { compileProgram } from "../program.ts";
import type { Work } from "./workload.ts";

export interface TimingModel {
  url: string;
  /** Milliseconds a turn, from the first request of `contend` to its last. */
  time(work: Work, contend: () => Promise<unknown>): Promise<number>;
  stop(): Promise<void>;
}

export async function startTimingModel(): Promise<TimingModel> {
  const program = (await compileProgram(new URL("./model.ts", import.meta.url)))();
  return {
    url: await program.ask("listen"),
    async time(work, contend) {
      await program.ask("begin", work);
      await contend();
      const ms = await program.ask<number | null>("msPerTurn");
      if (ms === null) throw new Error(`A run of ${work} ended without all of its results.`);
      return ms;
    },
    stop: program.stop,
  };
}
