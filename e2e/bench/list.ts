import type { Benchmark } from "./benchmark.ts";
import { bundles } from "./bundles.ts";
import { browserCheckpoints, diskCheckpoints } from "./checkpoints.ts";
import { importGrowth } from "./import.ts";
import { knowledgeSearch } from "./knowledge.ts";
import { relay } from "./relay/index.ts";
import { runnerOutput } from "./relay/output.ts";
import { traceFolds } from "./traces.ts";
import { turnsOnNode } from "./turns/index.ts";

export const BENCHMARKS: Benchmark[] = [
  browserCheckpoints,
  bundles,
  diskCheckpoints,
  importGrowth,
  knowledgeSearch,
  relay,
  runnerOutput,
  traceFolds,
  turnsOnNode,
];
