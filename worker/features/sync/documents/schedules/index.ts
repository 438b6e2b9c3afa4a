import type { LiveSession } from "../../../../feature.ts";
import { attempt } from "../../../../protocol/failure.ts";
import type { SyncPart } from "../../part.ts";
import { perSpace } from "../per-space.ts";
import type { Posts } from "./posts.ts";

const NAME = "schedules";

/** Each schedule fires on one device of a space. */
export const schedulePosts: SyncPart = (sync, host) => {
  const epochs = new WeakMap<LiveSession, number>();
  let opened: Posts | undefined;
  let leaving: Promise<unknown> = Promise.resolve();

  async function lookAgain(): Promise<void> {
    for (const feature of host.features) await feature.onSynced?.();
  }

  const postsOf = perSpace(sync, async (space) => {
    const around = { sync, host, space, onWord: () => sync.changed(NAME), onNews: lookAgain };
    return (opened = await (await import("./posts.ts")).Posts.open(around));
  });

  sync.collect(NAME, async (space) => (await postsOf(space)).register);
  sync.onChange(() => {
    const left = opened;
    if (left && !sync.space) {
      leaving = attempt(() => left.standDown());
      opened = undefined;
    }
    if (left) void lookAgain();
  });

  return {
    async postOf(duty) {
      await leaving;
      if (sync.space) return (await postsOf()).postOf(duty);
      // The engine is closing, or the space has only just gone.
      return opened && { firesHere: false, handled: 0 };
    },

    // A schedule that continues a conversation follows it to its new home.
    onWrite(session) {
      const { epoch = 1 } = session.journal.summary.home ?? {};
      if (epoch === (epochs.get(session) ?? 1)) return;
      epochs.set(session, epoch);
      void lookAgain();
    },
    onArrive: () => void lookAgain(),

    commands: {
      async "schedule.move"({ projectId = host.agent.projectId, agentId, name, to, force }) {
        const posts = await postsOf();
        // In a space that has only just been made, no schedule has its title yet.
        if (!posts.register.isInformed) await sync.space?.flush();
        await lookAgain();
        await posts.move(`${projectId}/${agentId}/${name}`, to ?? (await sync.deviceId()), force);
        await lookAgain();
      },
    },
  };
};
