import { answer } from "../answer.ts";
import { bareLoop } from "./bare-loop.ts";
import { runPlainly } from "./plain-tools.ts";
import type { Run } from "./workload.ts";

answer({ run: (run: Run) => bareLoop(run.url, run.work, (args) => runPlainly(run, args)) });
