import { createServer } from "node:http";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { decode, noisyPng, png } from "../../compose/testing/pictures.ts";
import { startRig } from "../../host/testing/rig.ts";
import { Context } from "../../loop/context.ts";
import { updateProjectConfig } from "../../state/project-config.ts";

const look = (source: string, name = "read_image", more = {}) => ({
  name,
  args: { source, ...more },
});
const REFUSAL = { error: { status: 400, message: "Could not process image" } };
const attached = (name: string, bytes = png(4, 4)) => ({ uploads: [{ name, bytes }] });

async function start(options = {}) {
  const rig = await startRig(options);
  const { workspace } = await rig.command("session.create");
  await rig.files.write(`${workspace}/wide.png`, png(2400, 8));
  const messages = (nth = -1) => rig.model.requests.at(nth).messages;
  return {
    ...rig,
    images: (nth = -1) => messages(nth).flatMap(({ images }) => images),
    text: (nth = -1) =>
      messages(nth)
        .map(({ text }) => text)
        .join("\n"),
    tools: () => rig.model.requests.at(-1).tools.map(({ name }) => name),
    makeTextOnly: (more = {}) =>
      updateProjectConfig(rig.files, "default_project", ({ models: [a, b], ...config }) => ({
        ...config,
        models: [{ ...a, vision: false }, b],
        ...more,
      })),
  };
}

test("a 6 MB PNG is shrunk on entry, and can be removed for good", async () => {
  const rig = await start();
  const bytes = noisyPng();
  expect(bytes.length).toBeGreaterThan(6_000_000);
  rig.model.enqueue("Seen.", "Fine.", "Again.", "New.");
  await rig.ask("Look", attached("big.png", bytes));
  expect(rig.images()[0].length).toBeLessThan(1_001_000);
  expect(decode(rig.images()[0]).size[0]).toBeLessThanOrEqual(2000);

  const [{ key }] = rig.items()[0].images;
  await rig.ask("Plain");
  await rig.command("attachment.remove", { key });
  const place = { sessionId: rig.id() };
  expect((await rig.engine.query("file.stat", { place, paths: [key] })).value).toEqual([undefined]);
  await rig.command("exchange.retry");
  await rig.idle();
  expect(rig.images()).toEqual([]);
  expect(rig.text()).toContain("the user removed it");

  await rig.ask("Another", attached("big.png"));
  expect(rig.images()).toHaveLength(1);
});

test.each(["openai-chat", "ant-messages"])(
  "on %s, of many wide screenshots only the latest are sent",
  async (protocol) => {
    const rig = await start({ protocol });
    const batch = { calls: Array.from({ length: 12 }, () => look("wide.png")) };
    rig.model.enqueue(batch, { calls: batch.calls.slice(1) }, "Seen.");
    await rig.ask();
    expect(rig.images(1)).toHaveLength(12);
    expect(rig.images()).toHaveLength(12);
    expect(rig.text()).toContain("newer images took its place");
    expect(decode(rig.images()[0]).size).toEqual([2000, 7]);
  },
);

test("a refused image becomes a note, the newest first, and only for that model", async () => {
  const rig = await start();
  rig.model.enqueue("One.", REFUSAL, "Two.", REFUSAL, "Three.", REFUSAL, "Four.");
  await rig.ask("Good", attached("good.png"));
  await rig.ask("Bad", attached("bad.png", png(5, 5)));
  expect(rig.images().map((url) => decode(url).size)).toEqual([[4, 4]]);
  expect(rig.text()).toContain("the provider refused it");
  expect(rig.items()).toContainEqual(expect.objectContaining({ notice: "image_rejected" }));
  await rig.ask("Plain");
  expect([rig.images(), rig.summary().lastOutcome]).toEqual([[], "completed"]);
  await rig.ask("With no image left, the refusal stands");
  expect(rig.summary().lastOutcome).toBe("failed");

  await rig.command("session.update", { model: { provider: "custom", model_id: "b" } });
  await rig.ask("Other model");
  expect(rig.images()).toHaveLength(2);
});

test("images count against the window", async () => {
  const rig = await start({ contextWindow: 16_000 });
  rig.model.enqueue("Seen.");
  await rig.ask("Look", { uploads: Array(5).fill({ name: "a.png", bytes: png(4, 4) }) });
  expect(rig.model.requests[0].maxTokens).toBeLessThan(16_000 - 5 * 1600);
});

test("a text-only model gets a note, and asks the vision model at the task's cost", async () => {
  const rig = await start();
  await rig.makeTextOnly();
  rig.model.enqueue({ calls: [look("wide.png", "describe_image")] }, "Blind.");
  await rig.ask("Look", attached("a.png"));
  expect(rig.images()).toEqual([]);
  expect(rig.text()).toMatch(/you read only text[^]*No vision model is set up/);
  expect(rig.tools()).toContain("describe_image");
  expect(rig.tools()).not.toContain("read_image");

  await rig.makeTextOnly({ vision_model: { provider: "custom", model_id: "b" } });
  const usage = { input: 1000, output: 100 };
  rig.model.enqueue(
    { calls: [look("wide.png", "describe_image", { prompt: "Colour?" })], usage },
    { text: "It is red.", usage },
    { text: "Red.", usage },
  );
  await rig.ask("Again");
  expect([rig.model.requests.at(-2).model, rig.text(-2)]).toEqual(["b", "Colour?"]);
  expect(rig.images(-2)).toHaveLength(1);
  expect(rig.text()).toContain("It is red.");
  expect(rig.payloads("task_end").at(-1).spending.cost).toBeCloseTo(0.06);
});

test("read_image still answers after a change to a text-only model", async () => {
  const rig = await start();
  rig.model.enqueue("Hi.", { calls: [look("wide.png")] }, "It is red.", "Red.");
  await rig.ask();
  await rig.makeTextOnly({ vision_model: { provider: "custom", model_id: "b" } });
  await rig.ask();
  expect(rig.payloads("tool_call_output")[0].output).toBe("It is red.");
});

test("an address is fetched only once the person allows it, even under allow-all", async () => {
  let fetched = 0;
  const server = createServer((_request, response) => response.end(png(++fetched, 4)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const rig = await start();
  rig.model.enqueue({ calls: [look(`http://127.0.0.1:${server.address().port}/a`)] }, "Seen.");
  await rig.command("session.send", { text: "Go" });
  const { tool_call_id: toolCallId } = await rig.question();
  expect(fetched).toBe(0);
  await rig.command("session.approve", { toolCallId, decision: "allow" });
  await rig.idle();
  expect(decode(rig.images()[0]).size).toEqual([1, 4]);
});

test("turns with images stay the same objects, so they are encoded once, until one is hidden", async () => {
  const rig = await start({ script: [{ calls: [look("wide.png")] }, "Seen."] });
  await rig.ask("Look", attached("small.png"));
  const context = new Context();
  rig.records().forEach((record) => context.apply(record));
  const ref = { provider: "custom", model_id: "a" };

  const seen = context.turnsFor({ ref });
  context.turnsFor({ ref }).forEach((turn, index) => expect(turn).toBe(seen[index]));
  const noted = context.turnsFor({ ref, vision: false });
  context.turnsFor({ ref, vision: false }).forEach((turn, at) => expect(turn).toBe(noted[at]));
  expect(JSON.stringify(seen).match(/data:image/g)).toHaveLength(2);
  expect(JSON.stringify(noted).match(/you read only text/g)).toHaveLength(2);
  expect(JSON.stringify(noted)).not.toContain("data:image");
});
