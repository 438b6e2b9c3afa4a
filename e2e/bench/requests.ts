import { CLIENT_TYPES } from "../../worker/protocol/model.ts";
import type { Benchmark, Figure } from "./benchmark.ts";
import { countGrowingRequests } from "./requests-workload.ts";

export const growingRequests: Benchmark = {
  name: "requests that extend the one before",
  async run() {
    const figures: Figure[] = [];
    for (const protocol of CLIENT_TYPES) {
      const { growing, all } = await countGrowingRequests(protocol);
      figures.push({
        name: protocol,
        unit: "requests",
        value: growing,
        baseline: { name: "of", value: all },
        target: { atLeast: all },
      });
    }
    return figures;
  },
};
