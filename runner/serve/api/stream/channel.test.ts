import { expect, test } from "vitest";
import { userText } from "../../../sdk/messages.ts";
import { createClock } from "../testing/rig.ts";
import { Channel } from "./channel.ts";

test("a reader too slow for the recent events gets each record once, from the trace", async () => {
  const trace = Array.from({ length: 300 }, (_, at) => userText(`${at} ${"x".repeat(40_000)}`));
  const reads = [];
  const source = {
    present: () => [{ type: "hello" }],
    underWay: () => [],
    stored: async (from, to) => (reads.push([from, to]), trace.slice(from, to)),
  };
  const channel = new Channel(source, createClock());
  const [quick, slow] = [1, 2].map(() => channel.open(undefined, new AbortController().signal));
  await Promise.all([quick.next(), slow.next()]);
  for (const [sequence, record] of trace.entries()) {
    channel.publish(record, sequence);
    await quick.next();
    if (sequence === 0) await slow.next();
  }
  expect(reads).toEqual([]);
  channel.end();

  const seen = [];
  for await (const frame of slow)
    seen.push(/"text":"(\d+)|hello/.exec(frame.toString())[1] ?? "hello");
  expect(seen).toEqual([...[...trace.keys()].slice(1).map(String), "hello"]);
  expect(reads).toEqual([
    [1, 201],
    [201, 300],
  ]);
});
