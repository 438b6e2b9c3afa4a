import type { Feature, FeatureHost } from "../../feature.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";
import { chosenAgent } from "../../state/agent.ts";
import { backups } from "./backup/index.ts";
import { hasLeftovers, takeBackUnfinished } from "./import/transaction.ts";

/** Takes in bundles, traces, snapshots and data roots, and makes and restores backups. */
export function importing(host: FeatureHost): Feature {
  const inTurn = oneAtATime();

  /** One at a time in the whole data root, so a plan that is found then has a dead author. */
  function alone<Value>(work: () => Promise<Value>): Promise<Value> {
    return inTurn(async () => {
      const lock = await host.takeLock?.("import");
      try {
        await takeBackUnfinished(host);
        return await work();
      } finally {
        lock?.release();
      }
    });
  }

  const backup = backups(host, alone);
  return {
    async load() {
      if (await hasLeftovers(host.files)) await alone(() => Promise.resolve());
    },
    queries: backup.queries,
    commands: {
      ...backup.commands,
      async "import.files"({ files, withSettings, ...place }) {
        const [{ readHauls }, { admit }] = await Promise.all([
          import("./import/readers.ts"),
          import("./import/admit.ts"),
        ]);
        const agent = await chosenAgent(host, place);
        const hauls = await readHauls(files);
        return alone(() => admit(host, hauls, { agent, withSettings }));
      },
    },
  };
}
