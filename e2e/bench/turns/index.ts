import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT, run } from "../../../runner/scripts/shell.js";
import { type Benchmark, type Figure, interleave } from "../benchmark.ts";
import { compileProgram, type Program } from "../program.ts";
import { startTimingModel } from "./timing-model.ts";
import { fileName, fileText, TURNS, type Work } from "./workload.ts";

/** One round can take half as long again as the next, for every contender. */
const ROUNDS = 9;
const PI = "@earendil-works/pi-agent-core@1.10.0";

/** Only this benchmark uses it, and it asks for a newer Node, so it stays out of package.json. */
function installPi(): string {
  const folder = join(ROOT, ".cache/bench/peers");
  if (existsSync(join(folder, "node_modules/.package-lock.json"))) return folder;
  mkdirSync(folder, { recursive: true });
  run(`npm install --prefix . --ignore-scripts --no-audit --no-fund --silent ${PI}`, {}, folder);
  return folder;
}

export const turnsOnNode: Benchmark = {
  name: "turns on Node",
  async run() {
    const peers = installPi();
    const folder = mkdtempSync(join(tmpdir(), "floe-bench-"));
    const [full, empty] = [join(folder, "full"), join(folder, "empty")];
    for (const workspace of [full, empty]) mkdirSync(workspace);
    for (let turn = 0; turn < TURNS; turn++) {
      writeFileSync(join(full, fileName(turn)), fileText(turn));
    }

    const model = await startTimingModel();
    const programs: Program[] = [];
    for (const name of ["bare", "pi", "floe"]) {
      programs.push((await compileProgram(new URL(`./${name}-program.ts`, import.meta.url)))());
    }

    async function compare(name: string, work: Work, workspace: string): Promise<Figure[]> {
      const [bare, pi, floe] = programs.map(
        (program) => () =>
          model.time(work, () => program.ask("run", { work, url: model.url, workspace }, peers)),
      );
      const ms = await interleave(ROUNDS, { bare, pi, floe });
      const figure = { name, unit: "ms", value: ms.floe };
      return [
        {
          ...figure,
          baseline: { name: "bare fetch loop", value: ms.bare },
          target: { atMost: 2 * ms.bare },
        },
        {
          ...figure,
          baseline: { name: "pi-agent-core", value: ms.pi },
          target: work === "read_file" ? { atMost: ms.pi } : undefined,
        },
      ];
    }

    try {
      return [
        ...(await compare("read_file", "read_file", full)),
        ...(await compare("echo, in an empty folder", "exec_command", empty)),
      ];
    } finally {
      await Promise.all([model, ...programs].map((program) => program.stop()));
      rmSync(folder, { recursive: true, force: true });
    }
  },
};
