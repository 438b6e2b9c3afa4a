import { opening } from "./app/opening.ts";
import { sizes } from "./app/sizes.ts";
import { streaming } from "./app/streaming.ts";
import { tabMemory, turnsInApp } from "./app/turns.ts";
import type { Benchmark } from "./benchmark.ts";
import { bundles } from "./bundles.ts";
import { browserCheckpoints, diskCheckpoints } from "./checkpoints.ts";
import { importGrowth } from "./import.ts";
import { knowledgeSearch } from "./knowledge.ts";
import { relay } from "./relay/index.ts";
import { mailbox } from "./relay/mailbox.ts";
import { twoRelays } from "./relay/nats.ts";
import { runnerOutput } from "./relay/output.ts";
import { growingRequests } from "./requests.ts";
import { traceFolds } from "./traces.ts";
import { turnsOnNode } from "./turns/index.ts";

export const BENCHMARKS: Benchmark[] = [
  browserCheckpoints,
  bundles,
  diskCheckpoints,
  growingRequests,
  importGrowth,
  knowledgeSearch,
  mailbox,
  opening,
  relay,
  runnerOutput,
  sizes,
  streaming,
  tabMemory,
  traceFolds,
  turnsInApp,
  twoRelays,
  turnsOnNode,
];
