import { expect, test } from "vitest";
import { systemClock } from "../../../../clock.ts";
import { until } from "../../../../host/testing/rig.ts";
import { startSpace } from "../../testing/space-rig.ts";
import { agent, ask, glance } from "../testing/desk.ts";

const HOUR = 3_600_000;
const address = { agentId: agent.agentId, name: "hourly" };

async function startPair() {
  let now = Date.parse("2030-01-01T08:30:00Z");
  const fired = [];
  const optionsOf = (name) => ({
    ports: { clock: { ...systemClock, now: () => now } },
    script({ messages }) {
      const hour = /T(\d\d):00/.exec(messages.at(-1).text)?.[1];
      if (hour) fired.push(`${name} ${hour}`);
      return "Done.";
    },
  });
  const space = await startSpace(["laptop", "phone"].map(optionsOf));
  const [laptop, phone] = space.devices;
  const viewOn = async (device) => (await glance(device, "schedules")).schedules[0];
  async function rest() {
    for (const device of space.devices) {
      await viewOn(device);
      await until(async () =>
        (await ask(device, "session.list")).every(({ task, elsewhere }) => elsewhere || !task),
      );
    }
    return fired.splice(0);
  }
  const fields = {
    prompt: "Check",
    enabled: true,
    start_at: "2030-01-01T09:00:00",
    timezone: "UTC",
    period: "1h",
  };
  const save = (device, more = {}) =>
    device.sync("schedule.save", { ...address, fields: { ...fields, ...more } });
  const anHourOn = () => ((now += HOUR), rest());
  return { ...space, laptop, phone, viewOn, rest, save, anHourOn };
}

test("a schedule fires on one device, and no slot fires twice as it moves", async () => {
  const { laptop, phone, settle, viewOn, rest, save, anHourOn } = await startPair();
  await save(laptop);
  await settle();
  await save(phone);
  expect(await viewOn(phone)).toMatchObject({
    status: "active",
    device: { name: "laptop", isSelf: false },
  });
  expect(await anHourOn()).toEqual(["laptop 09"]);

  laptop.goOffline();
  await phone.sync("schedule.move", address);
  await settle();
  expect((await viewOn(phone)).device).toMatchObject({
    name: "laptop",
    movingTo: { name: "phone" },
  });
  expect(await anHourOn()).toEqual(["laptop 10"]);

  // The laptop gives the schedule up, and dies before the phone hears of it.
  phone.goOffline();
  laptop.goOnline();
  await settle();
  await laptop.restart();
  expect(await rest()).toEqual([]);
  phone.goOnline();
  await settle();
  expect(await rest()).toEqual([]);
  expect(await anHourOn()).toEqual(["phone 11"]);

  await save(laptop, { prompt: "Changed" });
  await settle();
  expect(await viewOn(laptop)).toMatchObject({ status: "unapproved", device: { name: "phone" } });
  expect(await anHourOn()).toEqual([]);
  await laptop.sync("sync.leave");
  expect(await anHourOn()).toEqual([]);
});

test("a device that is gone can be replaced, and stops when it hears of that", async () => {
  const { laptop, phone, settle, rest, save, anHourOn } = await startPair();
  await save(laptop);
  await settle();
  laptop.goOffline();
  expect(await anHourOn()).toEqual(["laptop 09"]);
  await save(phone);
  await phone.sync("schedule.move", { ...address, force: true });
  expect(await rest()).toEqual([]);
  laptop.goOnline();
  await settle();
  expect(await anHourOn()).toEqual(["phone 10"]);
});

test("a schedule that continues a conversation belongs to that conversation's home", async () => {
  const { laptop, phone, settle, viewOn, rest, save, anHourOn } = await startPair();
  await laptop.ask();
  await settle();
  await rest();
  await save(phone, { session_id: laptop.id() });
  await settle();
  expect(await viewOn(phone)).toMatchObject({ status: "unapproved", device: { name: "laptop" } });
  await save(laptop, { session_id: laptop.id() });
  expect(await anHourOn()).toEqual(["laptop 09"]);
});
