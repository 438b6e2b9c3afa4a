import type { LiveSession } from "../../../feature.ts";
import { tenancyOf } from "../../../state/tenancy.ts";
import type { SyncPart } from "../part.ts";
import { Moves } from "./moves.ts";

const errands = (): Promise<typeof import("./errands.ts")> => import("./errands.ts");
const kit = (): Promise<typeof import("./kit.ts")> => import("./kit.ts");

/** Moves a session to a runner, where it goes on with every tab closed, and takes it back. */
export const handover: SyncPart = (sync, host) => {
  const moves = new Moves(sync, host);

  /** Any member can name a runner as a session's home. Only the runner's own list lets it work. */
  async function requireSponsor({ journal }: LiveSession): Promise<void> {
    await host.link?.runner?.requireSponsor(tenancyOf(host, journal.summary.id));
  }

  return {
    onStart: () => moves.resumeAll(),
    onLeave: (session) => moves.applyMode(session),
    tools: (session) => requireSponsor(session).then(() => []),
    betweenTurns: requireSponsor,

    commands: {
      "handover.equip": async (input) => (await errands()).equip(sync, host, input),
      "handover.toRunner": async (input) => (await errands()).toRunner(sync, host, input),
      "handover.takeBack": async ({ sessionId }) =>
        (await errands()).takeBack(sync, host, sessionId),
      "handover.introduce": async (input) => (await errands()).introduce(sync, host, input),
      "handover.begin": ({ sessionId, ...wish }) => moves.begin(host.sessions.get(sessionId), wish),
      "handover.cancel": ({ sessionId }) => moves.cancel(host.sessions.get(sessionId)),
      "handover.unpack": async (given) => (await kit()).unpack(host, given),
      "handover.withdraw": async ({ approvals }) => (await kit()).withdraw(host, approvals),
    },

    queries: {
      "handover.luggage": async ({ agent, model }) => (await kit()).luggageOf(host, agent, model),
      "handover.strangers": async ({ runner }) => (await errands()).strangers(sync, host, runner),
      "handover.members": async () => (await errands()).members(sync, host),
    },
  };
};
