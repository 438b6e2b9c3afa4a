import { expect, test, vi } from "vitest";
import { FloeError } from "../../failure.ts";
import { WireClient } from "./client.ts";
import { decode, encode } from "./messages.ts";
import { serveClient } from "./serve.ts";

const record = (at: number, size = 1) => ({ at, text: "x".repeat(size) });

/** An engine with one session, whose commands answer with their input. */
function engineWith(records = []) {
  const ids: string[] = [];
  const client = {
    submit: async (_name, value, id) => (ids.push(id), { ok: true, value }),
    query: async (_name, value) => ({ ok: true, value }),
    subscribe({ from }, listener) {
      listener({ type: "records", start: from, records: records.slice(from) });
      return () => {};
    },
  };
  return { client, ids };
}

function join(wire: WireClient, engine, options = {}) {
  const line = { isCut: false };
  const server = serveClient(
    engine.client,
    (text) => Promise.resolve().then(() => line.isCut || near.receive(text)),
    options,
  );
  const near = wire.connect((text) => Promise.resolve().then(() => server.receive(text)));
  return line;
}

test("bytes, and data that looks like them, arrive as they were", () => {
  const big = Uint8Array.from({ length: 70_000 }, (_, at) => at);
  const input = { big, own: { $bytes: "a", $$bytes: [new Uint8Array()] }, text: "a\n\ud800" };
  const text = encode({ type: "query", id: "1", name: "n", input });
  expect(text).not.toContain("\n");
  expect(decode(text).input).toEqual(input);
  expect(encode({ type: "query", id: "1", name: "n", input: Buffer.of(1) })).toContain('"AQ=="');
});

test("after a cut, a command goes again under its id and a topic from its cursor", async () => {
  const records = [record(0)];
  const [wire, engine, seen] = [new WireClient(), engineWith(records), []];
  const line = join(wire, engine);
  wire.subscribe({ name: "session", sessionId: "s", from: 0 }, (one) => seen.push(...one.records));
  await vi.waitUntil(() => seen.length === 1, { interval: 1 });
  line.isCut = true;
  const answer = wire.submit("session.stop", { sessionId: "s" }, "once");
  await vi.waitUntil(() => engine.ids.length === 1, { interval: 1 });
  records.push(record(1));
  join(wire, engine);
  expect(await answer).toEqual({ ok: true, value: { sessionId: "s" } });
  expect([engine.ids, seen]).toEqual([["once", "once"], records]);
});

test("a request that is refused or too long never reaches the engine", async () => {
  const [wire, engine] = [new WireClient(), engineWith()];
  function vet({ type }) {
    if (type === "submit") throw new FloeError("forbidden", "No.");
  }
  join(wire, engine, { vet });
  expect((await wire.submit("storage.retry", {})).error.code).toBe("forbidden");
  wire.connect(async () => {}, { maxLength: 100 });
  expect((await wire.query("session.search", record(0, 100))).error.code).toBe("too_large");
  expect(engine.ids).toEqual([]);
});

test("bad lines and other versions are answered with the cause", () => {
  const sent = [];
  const server = serveClient(engineWith().client, async (text) => sent.push(JSON.parse(text)));
  const lines = ["{", "null", '{"type":"query","id":"q"}', '{"type":"hello","version":9}', "{"];
  lines.forEach(server.receive);
  expect(sent.map(({ type, id, error }) => [type, id, error?.code])).toEqual([
    ["hello", undefined, undefined],
    ["error", undefined, "bad_input"],
    ["error", undefined, "bad_input"],
    ["result", "q", "bad_input"],
    ["error", undefined, "version"],
  ]);
});

test("a slow reader holds a topic back, and then gets every record once", async () => {
  const records = Array.from({ length: 300 }, (_, at) => record(at, 50_000));
  const [seen, unsent] = [[], []];
  const server = serveClient(engineWith(records).client, (text) => {
    seen.push(...(JSON.parse(text).event?.records ?? []).map(({ at }) => at));
    return new Promise((sent) => unsent.push(sent));
  });
  server.receive('{"type":"subscribe","id":"s","topic":{"name":"session","sessionId":"s"}}');
  await new Promise(setImmediate);
  expect(seen).toHaveLength(100);
  await vi.waitUntil(() => (unsent.shift()?.(), seen.length >= 300), { interval: 1 });
  expect(seen).toEqual(records.map(({ at }) => at));
});
