import { describe, expect, onTestFinished, test } from "vitest";
import { accessHeaders } from "../../worker/models/endpoint.ts";
import { serve, step, user } from "../../worker/models/testing/asking.ts";
import { CLIENT_TYPES, type ClientType } from "../../worker/protocol/model.ts";
import { SCRIPTED_MODEL, SCRIPTED_TITLE, startModelServer } from "./server.ts";

const WORK = {
  thinking: "Plan.",
  text: "Working.",
  calls: [
    { name: "read_file", args: { file_path: "a" } },
    { name: "read_file", args: { file_path: "b" } },
  ],
};

/** Sends a valid request of two tool calls and their results, after `spoil` has changed it. */
async function refusalOf(type: ClientType, spoil: (request) => void): Promise<string | undefined> {
  const { server, ask } = await serve(type, { script: () => WORK });
  const turns = [user("Hello"), ...step((await ask()).parts)];
  let status = 0;
  await ask({
    turns,
    async fetch(url, init) {
      const request = {
        body: await new Response(init?.body).json(),
        headers: { ...init?.headers },
      };
      spoil(request);
      const body = typeof request.body === "string" ? request.body : JSON.stringify(request.body);
      const answer = await fetch(url, { method: "POST", headers: request.headers, body });
      status = answer.status;
      await answer.text();
      return new Response("", { status: 500 });
    },
  });
  expect(status >= 400).toBe(server.rejections.length > 0);
  return server.rejections[0]?.message;
}

const replacing = (from: string | RegExp, to: string) => (request) => {
  request.body = JSON.stringify(request.body).replace(from, to);
};

/** The list that ends with the two results. */
const RESULTS = {
  "openai-chat": (body) => body.messages,
  "openai-responses": (body) => body.input,
  "ant-messages": (body) => body.messages.at(-1).content,
  gemini: (body) => body.contents.at(-1).parts,
  ollama: (body) => body.messages,
};

describe.each(CLIENT_TYPES)("%s", (type) => {
  const results = (change: (list: unknown[]) => void) => (request) =>
    change(RESULTS[type](request.body));

  test("accepts the request that the other tests spoil", async () => {
    expect(await refusalOf(type, () => {})).toBeUndefined();
  });

  test.each([
    ["a call with no result", results((list) => list.pop()), /has no result/],
    ["a second result", results((list) => list.push(list.at(-1))), /answers no open/],
    ["results out of order", results((list) => list.push(...list.splice(-2, 1))), /out of order/],
    ["one id for two calls", replacing(/(?<=id":")(?:call_\w+|[\da-f-]{36})/g, "x"), /used twice/],
    ["a lone surrogate", replacing("Hello", "\\ud83e"), /surrogate/],
    ["blank text", replacing("Hello", " "), /empty|non-whitespace/],
    [
      "a bad tool name",
      replacing('read_file","description', 'a b","description'),
      /does not match/,
    ],
    ["a body that is not JSON", replacing(/}$/, ""), /not valid JSON/],
  ])("refuses %s", async (_name, spoil, message) => {
    expect(await refusalOf(type, spoil)).toMatch(message);
  });

  test("lists its models, for the right key only", async () => {
    const { server } = await serve(type, { apiKey: "right" });
    const list = (key: string) =>
      fetch(`${server.baseUrl(type)}/${type === "ollama" ? "api/tags" : "models"}`, {
        headers: accessHeaders(type, key),
      });
    expect(await (await list("right")).text()).toContain(SCRIPTED_MODEL);
    expect((await list("wrong")).ok).toBe(false);
  });

  test("answers a title request without taking from the script", async () => {
    const { server, ask } = await serve(type, { script: ["First."] });
    const title = await ask({ system: "Write a title for this.", tools: [] });
    expect(title.parts).toMatchObject([{ text: SCRIPTED_TITLE }]);
    expect((await ask()).parts).toMatchObject([{ text: "First." }]);
    expect([server.titleRequests.length, server.requests.length]).toEqual([1, 1]);
  });
});

const halfArguments = replacing('\\"a\\"}', "");
const longIds = replacing(/"call_(?=[\da-f]{8})/g, `"${"x".repeat(70)}`);

test.each<[ClientType, string, (request) => void, RegExp]>([
  ["openai-chat", "arguments that are not JSON", halfArguments, /JSON object/],
  ["openai-chat", "a long id", longIds, /Too big/],
  ["openai-chat", "dropped reasoning", replacing('"Plan."', '""'), /passed back/],
  [
    "openai-chat",
    "an empty assistant message",
    ({ body }) => body.messages.splice(2, 0, { role: "assistant", content: "" }),
    /must not be empty/,
  ],
  ["openai-responses", "arguments that are not JSON", halfArguments, /JSON object/],
  ["openai-responses", "another model's reasoning", replacing("gpt-5", "o3"), /not be verified/],
  [
    "openai-responses",
    "reasoning with no content",
    ({ body }) => delete body.input[2].encrypted_content,
    /not stored/,
  ],
  ["ant-messages", "altered thinking", replacing("Plan.", "Plot."), /Invalid `signature`/],
  ["ant-messages", "another model's thinking", replacing("haiku", "opus"), /Invalid `signature`/],
  ["ant-messages", "unsigned thinking", replacing(/,"signature":"[^"]+"/, ""), /signature/],
  [
    "ant-messages",
    "dropped thinking",
    ({ body }) => body.messages[1].content.shift(),
    /start with/,
  ],
  ["ant-messages", "an id with a colon", replacing(/"call_/g, '"call:'), /pattern/],
  ["ant-messages", "no output limit", ({ body }) => delete body.max_tokens, /max_tokens/],
  [
    "ant-messages",
    "a request without the browser header",
    ({ headers }) => delete headers["anthropic-dangerous-direct-browser-access"],
    /CORS/,
  ],
  ["gemini", "an unsigned call", replacing(/,"thoughtSignature":"[^"]+"/, ""), /missing/],
  ["gemini", "an altered signature", replacing('Signature":"', 'Signature":"x'), /Corrupted/],
])("%s refuses %s", async (type, _name, spoil, message) => {
  expect(await refusalOf(type, spoil)).toMatch(message);
});

test("a request that finds the script empty is refused, until more is queued", async () => {
  const { server, ask } = await serve("openai-chat", {});
  await ask();
  expect(server.rejections).toMatchObject([{ message: "The script has no reply left." }]);
  server.enqueue((request) => `You said ${request.messages[0].text}`);
  expect((await ask()).parts).toMatchObject([{ text: "You said Hello" }]);
});

test.each([
  [true, "*"],
  [false, null],
])("with cors %s, the allowed origin is %s", async (cors, allowed) => {
  const server = await startModelServer({ cors });
  onTestFinished(() => server.close());
  const { headers } = await fetch(`${server.baseUrl()}/models`, { method: "OPTIONS" });
  expect(headers.get("access-control-allow-origin")).toBe(allowed);
});
