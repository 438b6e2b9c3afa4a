import fc from "fast-check";
import { expect, test } from "vitest";
import { ask, call, PIXEL, step, user } from "../testing/asking.ts";

async function bodyOf(system, turns) {
  let body;
  const fetch = async (_url, init) => {
    body = await new Response(init.body).text();
    return new Response("", { status: 500 });
  };
  await ask("openai-chat", { system, turns, fetch });
  return JSON.parse(body);
}

const text = fc.string({ unit: "grapheme" });
const addition = fc.oneof(
  text.map((words) => [user(words)]),
  fc.constant(0).map(() => step([call("a"), call("b")])),
  fc.constant(0).map(() => step([call("c")], [PIXEL])),
);
const change = fc.record({
  system: fc.constantFrom("Be brief.", "Be brief.", "Be kind.", ""),
  dropped: fc.constantFrom(0, 0, 0, 1, 2),
  added: fc.option(addition, { nil: [] }),
});

test("a request written on top of the last one equals one written afresh", async () => {
  const property = fc.asyncProperty(fc.array(change, { maxLength: 8 }), async (changes) => {
    let turns = [user("Hello")];
    for (const { system, dropped, added } of changes) {
      turns = [...turns.slice(0, Math.max(1, turns.length - dropped)), ...added];
      expect(await bodyOf(system, turns)).toEqual(await bodyOf(system, structuredClone(turns)));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
