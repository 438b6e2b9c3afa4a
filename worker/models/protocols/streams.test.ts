import { describe, expect, test } from "vitest";
import { ask, callsOf, serve, step, streaming, user } from "../testing/asking.ts";

const delta = (fields: object) => ({ choices: [{ delta: fields }] });
const finish = { choices: [{ delta: {}, finish_reason: "tool_calls" }] };
const fragment = (index: number | undefined, id?: string, name?: string, text = "") =>
  delta({ tool_calls: [{ index, id, function: { name, arguments: text } }] });

describe("chat", () => {
  async function callsIn(...events: object[]) {
    const reply = await ask("openai-chat", { fetch: streaming(...events, finish) });
    expect(reply.ending).toEqual({ status: "completed", cutOff: false });
    return callsOf(reply).map((call) => [call.tool_call_id, call.name, call.arguments].join(" "));
  }

  describe.each([0, undefined])("parallel calls that all have the index %s", (index) => {
    test("stay apart when each comes whole", async () => {
      const events = [fragment(index, "a", "f", '{"n":1}'), fragment(index, "b", "f", '{"n":2}')];
      expect(await callsIn(...events)).toEqual(['a f {"n":1}', 'b f {"n":2}']);
    });

    test("stay apart when their arguments come in pieces", async () => {
      const pieces = (id: string, n: number) => [
        fragment(index, id, "f"),
        fragment(index, undefined, undefined, '{"n":'),
        fragment(index, "", undefined, `${n}}`),
      ];
      const calls = await callsIn(...pieces("a", 1), ...pieces("b", 2));
      expect(calls).toEqual(['a f {"n":1}', 'b f {"n":2}']);
    });

    test("stay apart when they have no ids", async () => {
      const events = [1, 2].map((n) => fragment(index, undefined, "f", `{"n":${n}}`));
      expect(await callsIn(...events)).toEqual([' f {"n":1}', ' f {"n":2}']);
    });
  });

  test("interleaved calls are told apart by index, and a repeated name starts none", async () => {
    const calls = await callsIn(
      fragment(0, "a", "f", '{"n":'),
      fragment(1, "b", "g"),
      fragment(0, "a", "f", '{"m":1}}'),
    );
    expect(calls).toEqual(['a f {"n":{"m":1}}', "b g {}"]);
  });

  test("reasoning goes back under the field it came in, with its details merged", async () => {
    const type = "reasoning.text";
    const sealed = { type: "reasoning.encrypted", index: 0, data: "opaque" };
    const { parts } = await ask("openai-chat", {
      fetch: streaming(
        delta({ reasoning: "One ", reasoning_details: [{ type, index: 0, text: "One " }] }),
        delta({ reasoning: "two", reasoning_details: [{ type, index: 0, text: "two" }] }),
        delta({ reasoning_details: [{ type, index: 0, text: "", signature: "sig" }] }),
        fragment(0, "a", "f", "{}"),
        delta({ reasoning_details: [sealed] }),
        finish,
      ),
    });
    const strict = await serve("openai-chat", { script: ["Done."] });
    await strict.ask({ turns: [user("Hello"), ...step(parts)] });
    const sent = strict.server.requests[0].body.messages[2];
    expect(sent).toMatchObject({
      reasoning: "One two",
      reasoning_details: [{ type, index: 0, text: "One two", signature: "sig" }, sealed],
    });
    expect(sent).not.toHaveProperty("reasoning_content");
  });

  test.each([
    [{ total_tokens: 150, cost_in_usd_ticks: 2e7 }, { output: 50 }, 0.002],
    [{ prompt_cache_hit_tokens: 60 }, { cache_read: 60, cache_write: 40 }, undefined],
    [{ cached_tokens: 60 }, { cache_read: 60, cache_write: 40 }, undefined],
    [{ cost: 1, is_byok: true, cost_details: { upstream_inference_cost: 2 } }, { total: 110 }, 3],
  ])("reads usage with %j from an event that has no choices", async (extra, usage, cost) => {
    const counts = { prompt_tokens: 100, completion_tokens: 10, ...extra };
    const reply = await ask("openai-chat", { fetch: streaming(finish, { usage: counts }) });
    expect(reply).toMatchObject({ usage, ending: { status: "completed" } });
    expect(reply.cost).toBe(cost);
  });
});

test("Responses: plain reasoning text is shown, and items sent whole are read", async () => {
  const item = { type: "function_call", id: "fc", call_id: "c", name: "f", arguments: "{}" };
  const { parts } = await ask("openai-responses", {
    fetch: streaming(
      { type: "response.reasoning_text.delta", output_index: 0, delta: "Hm." },
      { type: "response.output_item.done", output_index: 1, item },
      { type: "response.completed", response: {} },
    ),
  });
  expect(parts).toMatchObject([{ thinking: "Hm." }, { tool_call_id: "c", arguments: "{}" }]);
});

test("Anthropic: redacted thinking is kept as a part with no text", async () => {
  const content_block = { type: "redacted_thinking", data: "opaque" };
  const { parts } = await ask("ant-messages", {
    fetch: streaming(
      { type: "content_block_start", index: 0, content_block },
      { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 1 } },
    ),
  });
  expect(parts).toMatchObject([{ thinking: "", fidelity: { redacted_data: "opaque" } }]);
});

test.each([
  [{ promptFeedback: { blockReason: "OTHER" } }, "content_filter"],
  [{ candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] }, "malformed"],
])("Gemini: %j is a failure", async (event, code) => {
  const { ending } = await ask("gemini", { fetch: streaming(event) });
  expect(ending).toMatchObject({ failure: { code } });
});

describe("Gemini: a reply that one request cannot hold", () => {
  const piece = (text: string, ending: object) => ({
    candidates: [{ content: { parts: [{ text }] }, ...ending }],
    usageMetadata: { promptTokenCount: 5, candidatesTokenCount: 10 },
  });
  const start = streaming(piece("One ", { finishReason: "CONTINUATION", continuationToken: "t" }));

  async function askInTwo(second) {
    const bodies = [];
    const fetch = (url, init) => (bodies.push(JSON.parse(init.body)) === 1 ? start : second)(url);
    return { ...(await ask("gemini", { fetch })), bodies };
  }

  test("goes on with its token", async () => {
    const reply = await askInTwo(streaming(piece("two.", { finishReason: "STOP" })));
    expect(reply.bodies).toEqual([reply.bodies[0], { ...reply.bodies[0], continuationToken: "t" }]);
    expect(reply).toMatchObject({
      parts: [{ text: "One two." }],
      usage: { output: 20 },
      ending: { status: "completed", cutOff: false },
    });
  });

  test("fails for the cause that the later request was given", async () => {
    const reply = await askInTwo(async () => new Response("Slow down.", { status: 429 }));
    expect(reply.ending).toMatchObject({ failure: { code: "rate_limit", message: "Slow down." } });
  });

  test("is cut off if it has no token", async () => {
    const fetch = streaming(piece("One ", { finishReason: "CONTINUATION" }));
    expect((await ask("gemini", { fetch })).ending).toEqual({ status: "completed", cutOff: true });
  });
});

test("Gemini: a finish reason of a server's own is an ordinary end", async () => {
  const fetch = streaming({ candidates: [{ finishReason: "FUNCTION_CALL" }] });
  expect((await ask("gemini", { fetch })).ending).toEqual({ status: "completed", cutOff: false });
});
