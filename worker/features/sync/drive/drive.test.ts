import { expect, test } from "vitest";
import { gate as createGate } from "../../../../e2e/model/script.ts";
import { dialFromNode } from "../../../../relay/server/dial.ts";
import { FAULTS, seeded, startFaultyRelay } from "../../../../relay/testing/faulty-relay.ts";
import { byPrompt, delegate, run, until, write } from "../../../host/testing/rig.ts";
import { encodeText } from "../../../state/text.ts";
import { browser } from "../testing/browser-device.ts";
import { startSpace } from "../testing/space-rig.ts";
import { open } from "./testing/driving.ts";

const asJson = (value) => JSON.parse(JSON.stringify(value));

async function startPair(settings = {}, { relay = undefined, kinds = [{}, {}] } = {}) {
  const space = await startSpace([{ ...kinds[0], script: ["Hello."] }, kinds[1]], relay);
  const [laptop, phone] = space.devices;
  await laptop.ask("Hi", settings);
  await until(() => laptop.summary().home);
  await space.settle();
  return { ...space, laptop, phone, page: await open(phone, laptop) };
}

test("a phone sends a file, watches the reply stream, steers, renames and reads the files", async () => {
  const { laptop, phone, page } = await startPair();
  expect(phone.view().members.at(-1).online).toBe(true);
  const gate = createGate();
  laptop.model.enqueue({ text: "One two three.", chunkSize: 4, gate, after: 2 }, "Steered.");
  const bytes = Uint8Array.from({ length: 200_000 }, (_, index) => index);
  await page.command("session.send", { text: "Count", uploads: [{ name: "a.bin", bytes }] });

  await until(() => [...page.items.values()].at(-1).text === "One two ");
  await page.command("queue.add", { text: "In French", when: "next_turn" });
  await until(() => page.summary().queue?.length === 1);
  gate.release();
  await page.caughtUp();
  expect(laptop.model.requests.at(-1).messages.at(-1).text).toContain("In French");

  await page.command("session.update", { title: "Numbers" });
  await page.caughtUp();
  expect(laptop.summary().settings.title).toBe("Numbers");
  expect(asJson(page.records)).toEqual(asJson(laptop.records()));
  const read = await page.query("file.read", { paths: ["/scratchpad/attachments/a.bin"] });
  expect(Buffer.from(read.value[0]).equals(bytes)).toBe(true);
  expect(phone.model.requests).toEqual([]);
});

test("an answer given during a gap is applied once, and never to a later call of the same id", async () => {
  const { laptop, phone, page } = await startPair({ approval_mode: "always-ask" });
  const call = (line) => ({ calls: [{ ...run(line), id: "call_0" }] });
  laptop.model.enqueue(call("first"), call("second"), call("third"), "Done.");
  await page.command("session.send", { text: "Go" });
  const answer = async (nth) => {
    const { tool_call_id: toolCallId } = await page.question(nth);
    phone.goOffline();
    await until(() => page.home().state === "away");
    return { late: page.submit("session.approve", { toolCallId, decision: "allow" }) };
  };

  const first = await answer(1);
  phone.goOnline();
  expect(await first.late).toEqual({ ok: true });

  const second = await answer(2);
  const { tool_call_id: toolCallId } = await laptop.question(2);
  await laptop.command("session.approve", { toolCallId, decision: "deny" });
  await laptop.question(3);
  phone.goOnline();
  expect((await second.late).error.message).toBe("This was denied on another device first.");

  await page.question(3);
  await page.command("session.stop");
  expect(laptop.shell.ran).toEqual(["first"]);
});

test("a subagent's question reaches the phone, and is answered there", async () => {
  const { laptop, phone, page } = await startPair({ approval_mode: "read-only" });
  const script = byPrompt({
    Hi: [{ calls: [delegate("Build")] }, "Built."],
    Build: [{ calls: [run("make")] }, "Made."],
  });
  laptop.model.enqueue(script, script, script, script);
  await page.command("session.send", { text: "Go" });
  const child = await until(() =>
    [...page.summaries.values()].find(({ task }) => task?.state === "awaiting_approval"),
  );
  const inner = await open(phone, laptop, child.id);
  const { tool_call_id: toolCallId } = await inner.question();
  await inner.command("session.approve", { toolCallId, decision: "allow" });
  await page.caughtUp();
  expect([child.parentId, laptop.shell.ran]).toEqual([laptop.id(), ["make"]]);
});

test("through a relay that cuts, repeats and alters frames, each command takes effect once", async () => {
  const faulty = await startFaultyRelay();
  const relay = { ...faulty, seen: [], dial: () => dialFromNode };
  const { laptop, page } = await startPair({ approval_mode: "always-ask" }, { relay });
  const random = seeded(7);
  // A dropped last frame is noticed only at the next heartbeat.
  const faults = FAULTS.filter((fault) => fault !== "drop");
  faulty.choose = () =>
    random() < 0.06 ? faults[Math.floor(random() * faults.length)] : undefined;

  const struck = () => Object.values(faulty.counts).reduce((sum, count) => sum + count);
  const lines = [];
  while (struck() < 8) {
    const text = `step ${lines.length}`;
    lines.push(text);
    laptop.model.enqueue({ text: "Running it now.", calls: [run(text)] }, "Done.");
    while ((await page.submit("session.send", { text })).error?.code === "home_away");
    const { tool_call_id: toolCallId } = await page.question(lines.length);
    await page.command("session.approve", { toolCallId, decision: "allow" });
    await page.caughtUp();
  }
  expect(laptop.shell.ran).toEqual(lines);
  expect(laptop.payloads("task_begin")).toHaveLength(lines.length + 1);
  expect(asJson(page.records)).toEqual(asJson(laptop.records()));
});

test("with the home away mid-task, nothing is delivered later, and a fork goes on here", async () => {
  const kinds = [await browser(), await browser()];
  const { laptop, phone, page, settle } = await startPair(
    { approval_mode: "always-ask" },
    { kinds },
  );
  const place = { sessionId: laptop.id() };
  const entries = [{ path: "a.txt", kind: "file", bytes: encodeText("kept") }];
  await page.command("file.put", { place, entries });
  laptop.model.enqueue({ calls: [write("b.txt", "new")] });
  await page.command("session.send", { text: "Build it" });
  await page.question();
  await settle();
  laptop.goOffline();
  await until(() => page.home().state === "away");
  expect(phone.view().members.at(-1).online).toBe(false);
  const refused = page.submit("queue.add", { text: "Lost", when: "next_turn" });

  const fork = await page.command("session.fork");
  phone.model.enqueue("Here.");
  await phone.command("session.send", { sessionId: fork.id, text: "Go on" });
  await until(() => phone.store.summaries.get(fork.id).lastOutcome === "completed");
  expect(JSON.stringify(phone.model.requests[0].messages)).toMatch(/Hello\..*Build it.*Go on/);
  const text = await phone.engine.query("file.text", {
    place: { sessionId: fork.id },
    path: "a.txt",
  });
  expect(text.value.text).toBe("kept");

  expect((await refused).error.code).toBe("home_away");
  laptop.goOnline();
  await page.command("session.stop");
  expect(laptop.payloads("message_queued")).toEqual([]);
});

test("a page that stays open while its conversation moves streams from the new home", async () => {
  const { laptop, phone, settle } = await startPair(
    {},
    { kinds: [await browser(), await browser()] },
  );
  const page = await open(laptop, phone, laptop.id());
  await laptop.command("handover.begin", { device: phone.deviceId });
  await until(() => page.summary().home.arriving);
  await settle();
  const gate = createGate();
  phone.model.enqueue({ text: "One two three.", chunkSize: 4, gate, after: 2 });
  await page.command("session.send", { text: "Count" });
  await until(() => [...page.items.values()].at(-1).text === "One two ");
  gate.release();
  await page.caughtUp();
});
