import { describe, expect, test } from "vitest";
import { CLIENT_TYPES, type ClientType } from "../../protocol/model.ts";
import { ask, type Asking, call, step, user } from "../testing/asking.ts";

/** The request that would be sent. It goes nowhere. */
async function sent(type: ClientType, asking: Asking) {
  let init: RequestInit = {};
  await ask(type, {
    ...asking,
    fetch: async (_url, given = {}) => {
      init = given;
      return new Response("", { status: 500 });
    },
  });
  return { body: await new Response(init.body).json(), headers: new Headers(init.headers) };
}

test.each(CLIENT_TYPES)("%s sends no user agent, and no key when it has none", async (type) => {
  const { headers } = await sent(type, {});
  expect([...headers.keys()].filter((name) => !name.startsWith("anthropic-"))).toEqual([
    "content-type",
  ]);
});

describe("chat", () => {
  const at = (host: string) => ({ baseUrl: `https://${host}/v1` });

  test("an unknown server gets only the common fields", async () => {
    const { body } = await sent("openai-chat", { cacheKey: "s1" });
    const fields = ["model", "max_tokens", "tools", "stream", "stream_options", "messages"];
    expect(Object.keys(body)).toEqual(fields);
  });

  test("OpenAI gets its cache key and its own name for the output limit", async () => {
    const asking = { endpoint: at("api.openai.com"), cacheKey: "s1", temperature: 0.2 };
    const { body } = await sent("openai-chat", { ...asking, model: "gpt-5" });
    expect(body).toMatchObject({
      prompt_cache_key: "s1",
      max_completion_tokens: 32_000,
      reasoning_effort: "medium",
    });
    expect(Object.keys(body)).not.toContain("max_tokens");
    expect(Object.keys(body)).not.toContain("temperature");
  });

  test("OpenRouter is asked to cache for Claude", async () => {
    const endpoint = { ...at("openrouter.ai"), reasoning: true };
    const { body } = await sent("openai-chat", { endpoint, model: "anthropic/claude-sonnet-5" });
    expect(body).toMatchObject({
      cache_control: { type: "ephemeral" },
      reasoning: { effort: "medium" },
    });
  });

  test("a model with a thinking switch gets the nearest effort that it accepts", async () => {
    const efforts = ["none", "high", "max"] as const;
    const endpoint = { reasoning: true, thinkingStyle: "switch", efforts } as const;
    const turns = [user("Hello"), ...step([call("c1")])];
    const on = (await sent("openai-chat", { endpoint, turns })).body;
    expect(on).toMatchObject({ thinking: { type: "enabled" }, reasoning_effort: "high" });
    expect(on.messages[2].reasoning_content).toBe("");
    const off = (await sent("openai-chat", { endpoint, thinkingLevel: "none" })).body;
    expect([off.thinking, off.reasoning_effort]).toEqual([{ type: "disabled" }, undefined]);
  });

  test("Mistral gets call ids of nine letters and digits", async () => {
    const turns = [user("Hello"), ...step([call("toolu_01")])];
    const { messages } = (await sent("openai-chat", { endpoint: at("api.mistral.ai"), turns }))
      .body;
    expect(messages[2].tool_calls[0].id).toMatch(/^[a-z0-9]{9}$/);
    expect(messages[3].tool_call_id).toBe(messages[2].tool_calls[0].id);
  });
});

test("Responses: a thinking model of any name is asked for encrypted reasoning", async () => {
  const asking = { model: "home-made", endpoint: { reasoning: true }, cacheKey: "s1" };
  const { body } = await sent("openai-responses", { ...asking, thinkingLevel: "max" });
  expect(body).toMatchObject({
    store: false,
    include: ["reasoning.encrypted_content"],
    reasoning: { effort: "high", summary: "auto" },
    prompt_cache_key: "s1",
    tools: [{ strict: false }],
  });
});

describe("Anthropic", () => {
  const adaptive = { type: "adaptive", display: "summarized" };

  test.each([
    ["claude-haiku-4-5-20251001", "medium", { type: "enabled", budget_tokens: 8192 }, undefined],
    ["claude-sonnet-4-20250514", "max", { type: "enabled", budget_tokens: 24_000 }, undefined],
    ["claude-haiku-4-5", "none", { type: "disabled" }, undefined],
    ["claude-opus-4-6", "xhigh", adaptive, "max"],
    ["claude-sonnet-5", "xhigh", adaptive, "xhigh"],
    ["claude-fable-5", "none", undefined, undefined],
    ["claude-3-5-haiku", "high", undefined, undefined],
  ] as const)("%s at level %s", async (model, thinkingLevel, thinking, effort) => {
    const { body } = await sent("ant-messages", { model, thinkingLevel });
    expect([body.thinking, body.output_config?.effort]).toEqual([thinking, effort]);
    expect(body.max_tokens).toBe(32_000);
  });

  test("thinking is off when the output limit has no room for a budget", async () => {
    const { body } = await sent("ant-messages", { maxOutputTokens: 1000 });
    expect(body).toMatchObject({ thinking: { type: "disabled" }, max_tokens: 1000 });
  });

  test("a turn begun without thinking ends without, and the next one thinks", async () => {
    const open = [user("Hello"), ...step([call("c1")])];
    const answer = { ...call(""), type: "text", text: "Done." } as const;
    const next = [...open, ...step([answer]), user("More")];
    expect((await sent("ant-messages", { turns: open })).body.thinking.type).toBe("disabled");
    expect((await sent("ant-messages", { turns: next })).body.thinking.type).toBe("enabled");
  });

  test("a model that binds thinking to its history is told to drop what is stale", async () => {
    const endpoint = { baseUrl: "https://api.anthropic.com/v1" };
    const { body, headers } = await sent("ant-messages", { endpoint, model: "claude-opus-5-5" });
    expect(body.thinking.block_binding).toEqual({ prefix_mismatch_behavior: "drop_block" });
    expect(headers.get("anthropic-beta")).toContain("thinking-binding-controls");
  });

  test("the cache is marked at the system prompt and the ends of the last two requests", async () => {
    const turns = [user("Hello"), ...step([call("c1")]), ...step([call("c2"), call("c3")])];
    const { system, messages } = (await sent("ant-messages", { turns })).body;
    const marked = [...system, ...messages.flatMap(({ content }) => content)]
      .filter((block) => block.cache_control)
      .map((block) => block.text ?? block.tool_use_id);
    expect(marked).toEqual(["Be brief.", "c1", "c3"]);
  });
});

test.each([
  ["gemini-2.5-flash", "none", { thinkingBudget: 0 }],
  ["gemini-2.5-pro", "none", { includeThoughts: false, thinkingBudget: 512 }],
  ["gemini-2.5-pro", "medium", { includeThoughts: true, thinkingBudget: 8192 }],
  ["gemini-3.1-pro-preview", "none", { includeThoughts: false, thinkingLevel: "low" }],
  ["gemini-flash-latest", "max", { includeThoughts: true, thinkingLevel: "high" }],
  ["gemini-2.0-flash", "high", undefined],
] as const)("Gemini: %s at level %s", async (model, thinkingLevel, config) => {
  const { body } = await sent("gemini", { model, thinkingLevel });
  expect(body.generationConfig.thinkingConfig).toEqual(config);
});
