// Three engines edit, delete, go offline and crash, while the relay does its worst. A seed fixes
// the steps and the faults, though not how they interleave. FLOE_SEEDS=100-400 runs other seeds.
import { expect, test } from "vitest";
import { seeded } from "../../../relay/testing/faulty-relay.ts";
import { MAILBOX_FAULTS, SimulatedRelay } from "../../../relay/testing/simulated-relay.ts";
import { conversationsIn } from "./testing/simulated-conversations.ts";
import { filesIn } from "./testing/simulated-files.ts";
import { startSpace } from "./testing/space-rig.ts";

const STEPS = 70;
const [first, last = first] = (process.env.FLOE_SEEDS ?? "1-2").split("-").map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, at) => first + at);

test.each(seeds)(
  "three devices converge, and no edit is lost (seed %i)",
  { timeout: 180_000 },
  async (seed) => {
    const options = { script: () => "Noted." };
    const space = await startSpace([options, options, options], new SimulatedRelay(seed));
    const { devices, relay, settle } = space;
    const random = seeded(Math.imul(seed, 0x9e3779b1));
    const pick = <Value>(values: Value[]) => values[Math.floor(random() * values.length)];
    const [files, conversations] = [filesIn(pick), conversationsIn(pick)];

    const sync = (device) => device.engine.submit("sync.now", {});
    const weighted = [
      [8, files.write],
      [3, files.remove],
      [1, files.removeAgent],
      [2, files.settle],
      [1, conversations.start],
      [2, conversations.send],
      [1, conversations.remove],
      [9, sync],
      [2, (device) => (device.isOnline ? device.goOffline() : device.goOnline())],
      [1, (device) => device.goOnline()],
      // A round that is not waited for meets the next steps halfway.
      [2, (device) => void sync(device)],
      [1, (device) => device.engine.submit("sync.now", { reclaim: true })],
      [1, (device) => device.restart().then(() => sync(device))],
    ];
    const steps = weighted.flatMap(([weight, step]) => Array(weight).fill(step));

    relay.odds = {
      ...Object.fromEntries(MAILBOX_FAULTS.map((fault) => [fault, 0.06])),
      wipe: 0.008,
    };
    for (let step = 0; step < STEPS; step++) await pick(steps)(pick(devices), `<${step}>`);
    relay.heal();
    for (const device of devices) device.goOnline();
    await settle();
    await files.check(devices);
    await conversations.check(devices);

    await files.settleAll(devices[0]);
    await settle();
    await files.check(devices);
    for (const device of devices) expect(device.view().problems).toEqual([]);
  },
);
