import type { LiveSession } from "../feature.ts";
import type { Checkpoints } from "../protocol/checkpoints.ts";
import type { RewindChoice, Rewound } from "../protocol/client/rewind.ts";
import { FloeError } from "../protocol/failure.ts";
import { planRewind, worthShowing } from "./checkpoint-plan.ts";

export function checkpointsOf({ runtime }: LiveSession): Checkpoints {
  if (runtime.checkpoints) return runtime.checkpoints;
  throw new FloeError("no_checkpoints", "This conversation's runtime keeps no checkpoints.");
}

/** The way back is stored in the trace before any file changes. `paths` are those that did. */
export async function rewindFiles(
  session: LiveSession,
  { checkpoint, seen, include }: RewindChoice,
): Promise<{ rewound: Rewound; paths: string[] }> {
  const checkpoints = checkpointsOf(session);
  const changes = planRewind(await checkpoints.revisions(checkpoint, seen), include);
  const undo = await checkpoints.take();
  session.requireIdle();
  await session.record({ type: "checkpoint", checkpoint: undo, rewind: true });

  const skipped = await checkpoints.restore(changes);
  const left = new Set(skipped);
  const paths = worthShowing(changes)
    .map(({ path }) => path)
    .filter((path) => !left.has(path));
  await session.record({ type: "checkpoint", checkpoint: await checkpoints.take() });
  return { rewound: { undo, changed: paths.length, skipped }, paths };
}
