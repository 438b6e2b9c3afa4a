import type { Command } from "commander";
import { unwrap } from "../../../worker/protocol/failure.ts";
import {
  parseCount,
  parsePrice,
  type PlaceFlags,
  repeated,
  withAgentOptions,
  withProjectOptions,
} from "../options.ts";
import { print, printTable } from "../print.ts";
import { compare } from "./compare.ts";
import { formatScore, warn, withBench } from "./open.ts";
import { optimize } from "./optimize.ts";
import { run } from "./run.ts";

export function define(command: Command): void {
  withProjectOptions(command.command("list")).description("list the benchmarks").action(list);

  withRunOptions(command.command("run"))
    .description("run every case, and add the scores to the scoreboard")
    .argument("<id>", "the benchmark")
    .option("--case <name>", "only this case; may be repeated", repeated)
    .option("--runs <count>", "runs of each case (default: the benchmark's)", parseCount)
    .option("--snapshot <name>", "test a snapshot, such as v2, in place of the agent")
    .option("--judge <model>", "the judge, as ID or PROVIDER/ID (default: the default model)")
    .option("--estimate", "only say what it would cost")
    .option("--resume [id]", "go on with an unfinished evaluation")
    .option("--json", "print the evaluation as JSON")
    .action(run);

  withAgentOptions(command.command("compare"))
    .description("compare two evaluations, paired by case")
    .argument("<id>", "the benchmark")
    .argument("[before]", "an evaluation's id, a version such as v2, or a model")
    .argument("[after]", "likewise (default: the latest)")
    .option("--json", "print the comparison as JSON")
    .action(compare);

  withRunOptions(command.command("optimize").alias("optimise"))
    .description("improve the agent in rounds, keeping only gains beyond noise")
    .argument("<id>", "the benchmark")
    .option("--rounds <count>", "changes to try (default: 3)", parseCount)
    .option("--target <score>", "stop at this mean score (default: 100)", parsePrice)
    .option(
      "--runs <count>",
      "runs of each case (default: the benchmark's, at least 3)",
      parseCount,
    )
    .option("--optimizer <model>", "proposes the changes, as ID or PROVIDER/ID")
    .option("--json", "print the rounds as JSON")
    .action(optimize);
}

function withRunOptions(command: Command): Command {
  return withAgentOptions(command)
    .option("--provider <name>", "the tested model's provider")
    .option("--model-id <id>", "the tested model (default: the agent's)")
    .option("--parallel <count>", "runs at once (default: 3)", parseCount)
    .option("--max-cost <dollars>", "stop once this much is spent", parsePrice)
    .option("--confine", "keep the rubrics out of the agent's reach, with bubblewrap");
}

function list(flags: PlaceFlags): Promise<void> {
  return withBench(flags, async (client, words) => {
    const views = unwrap(await client.query("benchmark.list", {}));
    const rows = views.map(({ benchmark, scoreboard }) => {
      const { benchmarkId, agentId, cases, runs, title } = benchmark;
      const latest = scoreboard.evaluations.at(-1);
      const score = latest ? `${formatScore(latest.score)} (v${latest.version})` : "";
      return [benchmarkId, agentId, String(cases.length), String(runs), score, title];
    });
    if (rows.length === 0) print(words.none);
    else printTable(words.listColumns, rows);
    views.forEach(warn);
  });
}
