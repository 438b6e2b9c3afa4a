import type { Files } from "../../worker/ports.ts";
import type { Checkpoints } from "../../worker/protocol/checkpoints.ts";
import { planRewind } from "../../worker/state/checkpoint-plan.ts";
import { encodeText } from "../../worker/state/text.ts";

const FILES_A_FOLDER = 100;

/** Each resolves to the milliseconds that it took. */
export type Workload = Record<"turn" | "rewind" | "readAll", (changed: number) => Promise<number>>;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Fills a workspace with `size` files of 1 KB, and takes its first checkpoint. */
export async function prepare(
  person: Files,
  agent: Files,
  checkpoints: Checkpoints,
  workspace: string,
  size: number,
): Promise<Workload> {
  let edition = 0;
  const pathOf = (n: number): string => `${workspace}/${Math.floor(n / FILES_A_FOLDER)}/${n}.txt`;
  const content = (): Uint8Array => encodeText(String(edition++).padEnd(1024));

  async function inBatches(act: (path: string) => Promise<unknown>): Promise<void> {
    for (let start = 0; start < size; start += FILES_A_FOLDER) {
      await Promise.all(Array.from({ length: FILES_A_FOLDER }, (_, n) => act(pathOf(start + n))));
    }
  }

  /** The writes are included, since in the browser they are where the logging is paid for. */
  async function turn(changed: number): Promise<number> {
    await checkpoints.setWorking(true);
    for (let n = 0; n < changed; n++) await agent.write(pathOf((n * size) / changed), content());
    // As the engine does.
    return (await checkpoints.setWorking(false)) ?? checkpoints.take();
  }

  await inBatches((path) => person.write(path, content()));
  await checkpoints.take();
  return {
    turn: (changed) => timed(() => turn(changed)),
    readAll: () => timed(() => inBatches((path) => person.read(path))),
    async rewind(changed) {
      const [before, after] = [await checkpoints.take(), await turn(changed)];
      return timed(async () => {
        await checkpoints.restore(planRewind(await checkpoints.revisions(before, after), []));
      });
    },
  };
}
