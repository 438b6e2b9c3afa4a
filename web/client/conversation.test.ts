import { createRoot } from "solid-js";
import { expect, test, vi } from "vitest";
import { userMessage } from "../../worker/protocol/messages.ts";
import { createConversation } from "./conversation.ts";

const timestamp = "2026-01-01T00:00:00.000Z";
const said = (text) => ({ timestamp, type: "model_msg", payload: userMessage(text) });
const begin = { timestamp, type: "event_msg", payload: { type: "request_begin" } };
const piece = (event_type, text) => ({
  type: "fragments",
  fragments: [{ type: "partial_text", event_type, index: 0, text }],
});
const page = (start, ...records) => ({ ok: true, value: { start, records } });

function open(...answers) {
  const frames = [];
  const unsubscribe = vi.fn();
  const client = { query: vi.fn(async () => answers.shift()), subscribe: vi.fn(() => unsubscribe) };
  return createRoot((close) => {
    const conversation = createConversation(client, "s", (draw) => frames.push(draw));
    const texts = () => conversation.rows()?.map((row) => row().text);
    const emit = (event) => client.subscribe.mock.calls[0][1](event);
    return { conversation, client, frames, unsubscribe, close, texts, emit };
  });
}

test("many pieces are drawn in one frame, and a row keeps its identity as it grows", async () => {
  const { conversation, client, frames, texts, emit } = open(page(7, said("Hi"), begin));
  await expect.poll(texts).toEqual(["Hi"]);
  expect(client.subscribe.mock.calls[0][0]).toEqual({ name: "session", sessionId: "s", from: 9 });

  emit(piece("start", "a"));
  emit(piece("delta", "b"));
  expect([frames.length, texts()]).toEqual([1, ["Hi"]]);
  frames.pop()();
  const rows = conversation.rows();
  emit(piece("delta", "c"));
  frames.pop()();
  expect(texts()).toEqual(["Hi", "abc"]);
  expect(conversation.rows()).toBe(rows);
});

test("an earlier page is fetched once, goes in front, and can be tried again", async () => {
  const error = { code: "storage", message: "Lost" };
  const { conversation, client, texts } = open(
    page(1, said("Two")),
    { ok: false, error },
    page(0, said("One")),
  );
  await expect.poll(texts).toEqual(["Two"]);

  await conversation.loadEarlier();
  expect([conversation.failure(), texts()]).toEqual([error, ["Two"]]);
  await Promise.all([conversation.loadEarlier(), conversation.loadEarlier()]);
  expect([conversation.failure(), texts()]).toEqual([undefined, ["One", "Two"]]);
  expect(conversation.hasEarlier()).toBe(false);
  expect(client.query).toHaveBeenCalledTimes(3);
  expect(client.subscribe).toHaveBeenCalledTimes(1);
});

test("rows far above the end are let go at a reply's start, and can be fetched again", async () => {
  const reply = (text) => ({ ...said(text), payload: { type: "text", role: "assistant", text } });
  const records = Array.from({ length: 200 }, (_, n) => [begin, reply(`${n}a`), reply(`${n}b`)]);
  const [all, earlier] = [records.flat(), records.slice(0, 124).flat()];
  const { conversation, client, texts } = open(page(0, ...all), page(0, ...earlier));
  await expect.poll(texts).toHaveLength(400);
  const whole = texts();

  conversation.dropEarlier();
  expect([texts(), conversation.hasEarlier()]).toEqual([whole.slice(248), true]);
  await conversation.loadEarlier();
  expect(client.query.mock.lastCall[1].before).toBe(earlier.length);
  expect(texts()).toEqual(whole);
});

test("leaving ends the subscription, or never starts one if the page is still loading", async () => {
  const early = open(page(0));
  early.close();
  const late = open(page(0));
  await expect.poll(late.texts).toEqual([]);
  late.close();
  expect(early.client.subscribe).not.toHaveBeenCalled();
  expect(late.unsubscribe).toHaveBeenCalledOnce();
});
