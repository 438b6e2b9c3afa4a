import { expect, test } from "vitest";
import { createRoot, createSignal } from "solid-js";
import { createAnswer } from "./answer.ts";

function rig() {
  const replies = [];
  const [subject, setSubject] = createSignal(0);
  const answer = createRoot(() =>
    createAnswer(() => {
      subject();
      return new Promise((resolve) => replies.push(resolve));
    }),
  );
  const reply = async (index, result) => replies[index](result);
  return { answer, setSubject, reply };
}

test("a slow answer is shown while newer ones are awaited, but never over one", async () => {
  const { answer, setSubject, reply } = rig();
  setSubject(1);
  setSubject(2);
  await reply(0, { ok: true, value: "first" });
  expect(answer.value()).toBe("first");
  await reply(2, { ok: true, value: "third" });
  await reply(1, { ok: true, value: "second" });
  expect(answer.value()).toBe("third");
});

test("a refresh passes over what was asked before the change", async () => {
  const { answer, reply } = rig();
  void answer.refresh();
  await reply(0, { ok: true, value: "stale" });
  expect(answer.value()).toBeUndefined();
  await reply(1, { ok: false, error: { code: "EIO", message: "No disk" } });
  expect(answer.failure().message).toBe("No disk");
});
