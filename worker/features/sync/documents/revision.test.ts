import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeTexts } from "./merge.ts";
import { addressOf } from "./paths.ts";
import { edited, NOTHING, rivalsAmong, standpointOf, withRevision } from "./revision.ts";

let ids = 0;
function edit(base, content, tip?) {
  const made = edited(base, content, tip);
  return { ...made.edit, id: String(ids++), by: "", tip: made.tip };
}
const headsOf = (...revisions) => revisions.reduce(withRevision, []);
const shown = (...revisions) => rivalsAmong(headsOf(...revisions)).map(({ content }) => content);

test("edits in a row replace each other, and edits side by side both stay", () => {
  const first = edit(NOTHING, "a");
  const second = edit(first, "b", first.tip);
  expect(shown(second, first)).toEqual(["b"]);
  expect(shown(first, second, edit(first, "c")).sort()).toEqual(["b", "c"]);
});

test("a deletion loses to an edit beside it, and the same edit twice is no conflict", () => {
  const first = edit(NOTHING, "a");
  expect(shown(first, edit(first, null))).toEqual([]);
  expect(shown(edit(first, null), edit(first, "b"))).toEqual(["b"]);
  const [one, same] = [edit(first, "b"), edit(first, "b")];
  expect(shown(one, same)).toEqual(["b"]);
  expect(shown(edit(one, "c"), same)).toEqual(["c"]);
});

test("editing the other device's version does not pass over this device's own", () => {
  const [mine, theirs] = [edit(NOTHING, "mine"), edit(NOTHING, "theirs")];
  const heads = headsOf(mine, theirs);
  const next = edit(standpointOf(heads, [theirs, mine]), "theirs, edited", mine.tip);
  expect(shown(...heads, next)).toEqual(["theirs, edited", "mine"]);
});

test("the defaults of two releases are no conflict, and yield to an edit of either", () => {
  const stock = (content) => ({ ...NOTHING, content, id: content });
  expect(shown(stock("new"), stock("old"))).toHaveLength(1);
  expect(shown(stock("new"), edit(stock("old"), "mine"))).toEqual(["mine"]);
});

test("revisions come to the same heads in any order, and however often", () => {
  const steps = fc.array(fc.tuple(fc.nat(), fc.constantFrom("a", "b", "c", null)), {
    minLength: 1,
  });
  fc.assert(
    fc.property(steps, fc.array(fc.nat()), (history, picks) => {
      const all = [];
      for (const [from, content] of history) {
        all.push(edit([NOTHING, ...all][from % (all.length + 1)], content));
      }
      const muddled = [...picks.map((pick) => all[pick % all.length]), ...all.toReversed()];
      expect(headsOf(...muddled)).toEqual(headsOf(...all));
    }),
    { seed: 9 },
  );
});

test("a merge takes both sides' changes, and marks where they meet", () => {
  const sides = (a, b) =>
    [
      { device: "A", text: a },
      { device: "B", text: b },
    ] as const;
  expect(mergeTexts("1\n2\n3\n", ...sides("one\n2\n3\n", "1\n2\nthree"))).toEqual({
    text: "one\n2\nthree",
    isClean: true,
  });
  expect(mergeTexts("1", ...sides("x", "y"))).toEqual({
    text: "<<<<<<< A\nx\n=======\ny\n>>>>>>> B\n",
    isClean: false,
  });
  expect(mergeTexts("", ...sides("x\n", "")).text).toBe("x\n");
});

test.each([
  "/.floe/runners.json",
  "/p/.trust/hooks/a.json",
  "/p/agents/a/.vault-in-container",
  "/p/agents/a/mcp/.vault.toml",
  "/p/agents/a/traces/day/a.jsonl",
  "/p/agents/a/snapshots/v1.tar.gz",
  "/p/agents/a/knowledge/a.b.f32",
  "/p/agents/a/benchmarks/b/.evaluations/e/job.json",
  "/p/agents/a/agent_state",
  "/p/agents/a/agent_state/.VAULT.toml",
  "/p/agents/a/agent_state/../../../.trust/a",
  "/p/agents/a/agent_state/..\\..\\a",
  "/p/agents/a/agent_state//a",
  "/p/agents/a/agent_state/a\0",
  "/p/agents/a/agent_state/.git/hooks/pre-commit",
  `/p/agents/a/agent_state/${"é".repeat(200)}`,
  "p/agents/a/agent_state/a",
])("%j is no document", (path) => expect(addressOf(path)).toBeUndefined());
