// Each round hands a working session over and takes it back, and something is cut on each way.
import { setTimeout } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { seeded } from "../../../../relay/testing/faulty-relay.ts";
import { until } from "../../../host/testing/rig.ts";
import { type Household, recordsOnDisk, startHousehold } from "./testing/household.ts";

/** `HANDOVER_ROUNDS=60` is a longer campaign. */
const ROUNDS = Number(process.env.HANDOVER_ROUNDS ?? 4);
/** About as many messages as the relay carries for one way. A cut that is not due by then comes last. */
const MESSAGES = { there: 90, back: 30 };
/** The session is at work throughout, and at this pace its trace stays short. */
const STEP_MS = 40;

const CUTS = {
  link: ({ machine }: Household) => machine.relay.cutAll(),
  async relay({ machine: { relay }, laptop }: Household) {
    relay.down = true;
    relay.cutAll();
    await until(() => laptop.sync().space?.state !== "synced");
    relay.down = false;
  },
  tab: ({ laptop }: Household) => laptop.reload(),
  async runner({ machine }: Household) {
    await machine.stop();
    await machine.start();
  },
};
const KINDS = Object.keys(CUTS);

/** Asks again after each failure, as a person would. An engine that was killed never answers. */
async function complete(home: Household, ask: () => Promise<unknown>, isDone: () => boolean) {
  await vi.waitFor(
    async () => {
      const { engine } = home.laptop;
      await Promise.race([ask(), until(() => home.laptop.engine !== engine || isDone())]);
      await until(
        () => home.laptop.engine !== engine || isDone() || home.laptop.summary().handover?.error,
      );
      expect(isDone()).toBe(true);
    },
    { timeout: 60_000, interval: 20 },
  );
}

async function cutDuring(home: Household, kind: string, after: number, way: () => Promise<void>) {
  const [due, done] = [home.machine.relay.carried(after), way()];
  await Promise.all([Promise.race([due, done]).then(() => CUTS[kind](home)), done]);
}

test.for(Array.from({ length: ROUNDS }, (_, round) => round))(
  "a cut leaves one writer, runs nothing twice, and a retry completes the move (seed %i)",
  async (seed) => {
    const random = seeded(seed * 7919 + 1);
    random();
    let isOver = false;
    const home: Household = await startHousehold(async ({ messages }) => {
      await setTimeout(STEP_MS);
      const step = messages.filter(({ role }) => role === "tool").length;
      return isOver ? "Done." : { calls: [home.mark(`step${step}`)] };
    });
    const { laptop } = home;
    await laptop.submit("session.start", { text: "Count" });

    await cutDuring(home, KINDS[seed % 4], random() * MESSAGES.there, () =>
      complete(
        home,
        () => home.handOver({ approval_mode: "allow-all" }),
        // Not by the runner's news, which a stop at the moment of arrival swallows.
        () => laptop.summary().home?.epoch === 2 && !laptop.summary().home.arriving,
      ),
    );
    const before = home.marks().length;
    await until(() => home.marks().length > before + 1);
    await cutDuring(home, KINDS[(seed + 2 + (seed >> 2)) % 4], random() * MESSAGES.back, () =>
      complete(home, () => laptop.command("handover.takeBack"), laptop.isHome),
    );
    isOver = true;
    await until(() => !laptop.summary().task);

    const [marks, records] = [home.marks(), await laptop.records()];
    expect(laptop.summary()).toMatchObject({ lastOutcome: "completed", home: { epoch: 3 } });
    expect(marks).toEqual([...new Set(marks)]);
    // Two writers would have left two traces that differ.
    const theirs = await recordsOnDisk(home.spaceRoot(), laptop.summary().id);
    expect(theirs).toEqual(JSON.parse(JSON.stringify(records.slice(0, theirs.length))));
    const succeeded = records.filter(({ payload, copy }) => payload.exit_code === 0 && !copy);
    const files = Object.values(await laptop.texts()).filter(Boolean);
    expect(files.length).toBeGreaterThanOrEqual(succeeded.length);
    expect(marks).toEqual(expect.arrayContaining(files.map((text) => text.trim())));
  },
);
