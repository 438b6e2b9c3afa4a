import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { ClientType } from "../protocol/model.ts";
import { ask, callsOf, contentOf, joinDeltas, step, user } from "./testing/asking.ts";

const CLIENT_TYPE_OF: Record<string, ClientType> = {
  "openai-chat": "openai-chat",
  "openai-responses": "openai-responses",
  anthropic: "ant-messages",
  gemini: "gemini",
};
const FAULT_OF = { insufficient_quota: "quota", tool_use_failed: "malformed" };

const root = join(process.env.FLOE_CORPUS ?? "", "streams");
const hasCorpus = process.env.FLOE_CORPUS !== undefined && existsSync(root);
if (!hasCorpus) console.warn("Recorded provider streams are skipped: FLOE_CORPUS has none.");

const recordings = (hasCorpus ? Object.keys(CLIENT_TYPE_OF) : []).flatMap((folder) =>
  readdirSync(join(root, folder))
    .filter((file) => /\.(sse|chunks\.txt)$/.test(file))
    .map((file) => `${folder}/${file}`),
);

function load(path: string) {
  const type = CLIENT_TYPE_OF[path.split("/")[0]];
  const expectedPath = path.replace(/\.(sse|chunks\.txt)$/, ".expected.json");
  const expected = JSON.parse(readFileSync(join(root, expectedPath), "utf8"));
  const text = readFileSync(join(root, path), "utf8");
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  if (type === "openai-chat") lines.push("[DONE]");
  const body = path.endsWith(".sse") ? text : lines.map((line) => `data: ${line}\n\n`).join("");
  return { type, expected, bytes: new TextEncoder().encode(body) };
}

function replay(type: ClientType, bytes: Uint8Array, cuts: number[] = []) {
  const edges = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
  const pieces = edges.slice(1).map((end, at) => bytes.subarray(edges[at], end));
  const headers = { "content-type": "text/event-stream" };
  return ask(type, { fetch: async () => new Response(ReadableStream.from(pieces), { headers }) });
}

describe.skipIf(!hasCorpus)("recorded provider streams", () => {
  test("there are some for every protocol", () => {
    const folders = new Set(recordings.map((path) => path.split("/")[0]));
    expect([...folders]).toEqual(Object.keys(CLIENT_TYPE_OF));
  });

  test.each(recordings)("%s gives its expected values", async (path) => {
    const { type, expected, bytes } = load(path);
    const reply = await replay(type, bytes);
    const all = (kind: string) => reply.parts.filter((part) => part.type === kind).map(contentOf);
    expect(all("text").join("")).toBe(expected.text);
    expect(all("thinking").join("")).toBe(expected.thinking);
    expect(
      callsOf(reply).map((call) => ({
        id: call.tool_call_id || null,
        name: call.name,
        arguments: JSON.parse(call.arguments),
      })),
    ).toEqual(expected.tool_calls);
    expect(reply.usage ?? null).toEqual(expected.usage);
    expect(joinDeltas(reply.deltas)).toEqual(reply.parts.map(contentOf));

    const kept = reply.parts.flatMap(({ type: on, fidelity }) =>
      fidelity ? Object.entries(type === "gemini" ? { ...fidelity, on } : fidelity) : [],
    );
    expect(kept).toEqual(expected.fidelity.flatMap(Object.entries));

    const { error } = expected;
    expect(reply.ending).toMatchObject(
      error
        ? { status: "failed", failure: { code: FAULT_OF[error.code], message: error.message } }
        : { status: "completed", cutOff: false },
    );
  });

  test.each(recordings)("%s reads the same wherever its bytes are split", async (path) => {
    const { type, bytes } = load(path);
    const whole = await replay(type, bytes);
    const cuts = fc.array(fc.nat(bytes.length), { minLength: 20, maxLength: 400, size: "max" });
    await fc.assert(
      fc.asyncProperty(cuts, async (at) => {
        expect(await replay(type, bytes, at)).toEqual(whole);
      }),
      { seed: 7, numRuns: 5 },
    );
  });

  test.each(recordings)("%s has its fidelity sent back unchanged", async (path) => {
    const { type, expected, bytes } = load(path);
    const { parts, ending } = await replay(type, bytes);
    let sent = "";
    await ask(type, {
      turns: [user("Hello"), ...step(parts), user("Go on")],
      fetch: async (_url, init) => {
        sent = await new Response(init?.body).text();
        return new Response("", { status: 500 });
      },
    });
    expect(sent).toContain("Go on");
    if (ending.status !== "completed") return;
    for (const { on, ...fidelity } of expected.fidelity) {
      for (const value of Object.values(fidelity)) expect(sent).toContain(JSON.stringify(value));
    }
  });
});
