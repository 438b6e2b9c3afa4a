import { expect, test } from "vitest";
import { type RigOptions, startRig } from "../../host/testing/rig.ts";
import { unwrap } from "../../protocol/failure.ts";
import { encodeText } from "../../state/text.ts";
import { makePdf } from "./testing/pdf.ts";

const FOLDER = "/default_project/agents/default_agent/knowledge";
const searching = (query: string) => ({ calls: [{ name: "search_knowledge", args: { query } }] });

async function startLibrary(options?: RigOptions) {
  const rig = await startRig(options);
  const add = (name: string, content: string | Uint8Array) =>
    rig.engine.submit("knowledge.add", {
      name,
      bytes: typeof content === "string" ? encodeText(content) : content,
    });
  const search = async (query: string) =>
    unwrap(await rig.engine.query("knowledge.search", { query }));
  return {
    ...{ ...rig, add, search },
    found: async (query: string) => (await search(query)).hits.map(({ name }) => name),
    list: async () => unwrap(await rig.engine.query("knowledge.list", {})),
    chooseEmbedder: (client_type = "openai-chat") =>
      rig.engine.submit("model.setEmbedding", {
        model: {
          provider: "e",
          model_id: "e",
          client_type,
          base_url: rig.model.baseUrl(client_type),
        },
      }),
  };
}

test("the tool is offered once there is a document, also in a conversation under way", async () => {
  const rig = await startLibrary({
    script: ["Hello.", searching("melting glaciers"), "Done.", "Bye."],
  });
  const offered = () => rig.model.requests.at(-1).tools.map(({ name }) => name);
  await rig.ask();
  expect(offered()).not.toContain("search_knowledge");

  const pdf = makePdf(["Contents", "", "The glacier melted by four metres."]);
  await rig.files.write(`${rig.summary().workspace}/papers/ice.pdf`, pdf);
  expect(await rig.command("knowledge.addFile", { path: "papers/ice.pdf" })).toMatchObject({
    name: "papers/ice.pdf",
    pages: 3,
    emptyPages: 1,
    passages: 2,
  });
  await rig.ask();
  expect(offered()).toContain("search_knowledge");
  expect(rig.model.requests.at(-1).messages.at(-1).text).toBe(
    "[papers/ice.pdf, page 3]\nThe glacier melted by four metres.",
  );
  await rig.ask();
  expect(rig.payloads("tool_list_ready")).toHaveLength(2);
});

test("the tool is not offered late to an agent that has it turned off", async () => {
  const agentConfig = "tools:\n  disabled: [search_knowledge]";
  const rig = await startLibrary({ script: ["Hello.", "Bye."], agentConfig });
  await rig.ask();
  await rig.add("a.txt", "Ice melts.");
  await rig.ask();
  expect(rig.model.requests[1].tools).toEqual(rig.model.requests[0].tools);
});

test.each([
  ["海平面", "冰川融化使海平\n面上升。"],
  ["冰", "南极冰盖"],
  ["为什么海平面上升", "海平⾯的变化"],
  ["gpt 模型", "使用GPT模型"],
  ["タワー", "東京タワーの高さ"],
  ["서울", "서울에서 만나요"],
  ["CAFE", "un café noir"],
  ["office", "the oﬃce"],
  ["international", "an inter-\nnational treaty"],
  ["ледник", "Ледник тает"],
  ["ERR 4012", "code ＥＲＲ＿４０１２"],
  ["passed", "\u001b[32mpassed\u001b[0m"],
  ["the", "the end"],
  ["constructor", "a constructor and a __proto__"],
])("%s finds %j", async (query, text) => {
  const library = await startLibrary();
  await library.add("other.txt", "Nothing much here. 今天天气很好。");
  await library.add("wanted.txt", text);
  expect(await library.found(query)).toEqual(["wanted.txt"]);
});

test("a document is replaced by its name, and a removed one is no longer found", async () => {
  const library = await startLibrary();
  await library.add("café.md", "apples");
  expect(await library.found("apple")).toEqual(["café.md"]);
  expect(unwrap(await library.add("cafe\u0301.md", "\n\npears")).replaced).toBe(true);
  expect(await library.found("apple")).toEqual([]);
  expect((await library.search("pear")).hits).toEqual([
    { name: "café.md", line: 3, text: "pears" },
  ]);
  await library.command("knowledge.remove", { name: "café.md" });
  expect(await library.found("pear")).toEqual([]);
  expect(await library.files.list(FOLDER)).toEqual([]);
});

test.each([
  ["a.txt", " \n", "is empty"],
  ["a.docx", "PK\x03\x04\x14\0\0", "is an office document"],
  ["a.pdf", "<html>Sign in</html>", "is not a PDF inside"],
  ["a.pdf", makePdf(["Text"]).subarray(0, 60), "damaged or cut short"],
  ["a.pdf", makePdf([""]), "OCR"],
  [
    "a.docx",
    Buffer.from("PK\x03\x04\x14\0\x06\0\b\0\0\0!\0x"),
    "not a PDF, Markdown or plain text",
  ],
  ["a.txt", Buffer.from("b1f9b4a8c8dabbafcab9baa3c6bdc3e6c9cfc9fd", "hex"), "Save it as UTF-8"],
  ["a.txt", new Uint8Array(100_000_001), "larger than 100 MB"],
])("%s is refused with its cause, and the earlier one stays (%#)", async (name, content, cause) => {
  const library = await startLibrary();
  await library.add(name, makePdf(["earlier"]));
  expect((await library.add(name, content)).error.message).toContain(cause);
  expect(await library.found("earlier")).toEqual([name]);
});

test("a damaged stored document is named, spares the others and can be removed", async () => {
  const library = await startLibrary();
  await library.add("good.txt", "apples");
  await library.files.write(`${FOLDER}/bad.json`, encodeText("{"));
  expect(await library.search("apples")).toMatchObject({
    hits: [{ name: "good.txt" }],
    notes: [expect.stringContaining("bad.json was not searched")],
  });
  await library.command("knowledge.remove", { name: "bad.json" });
  expect((await library.list()).damaged).toEqual([]);
});

test.each(["openai-chat", "gemini", "ollama"])(
  "vectors from %s add to the keywords",
  async (type) => {
    const library = await startLibrary();
    await library.add(
      "sea.txt",
      `${"Filler words. ".repeat(900)}\n\nThe ship, number X42, sailed.`,
    );
    expect(await library.found("vessel")).toEqual([]);
    unwrap(await library.chooseEmbedder(type));
    await library.add("pets.txt", "The cat slept.");
    expect((await library.search("feline")).notes).toEqual([expect.stringContaining("1 of 2")]);

    await library.command("knowledge.embed");
    expect((await library.search("vessel")).hits[0].text).toContain("The ship");
    expect((await library.found("feline"))[0]).toBe("pets.txt");
    expect((await library.search("X42")).hits[0].text).toContain("X42");
    expect(unwrap(await library.engine.query("model.list", {}))).toHaveLength(2);
  },
);

test("with the embedding model gone, documents are still added and found", async () => {
  const library = await startLibrary();
  unwrap(await library.chooseEmbedder());
  await library.model.close();
  expect(unwrap(await library.add("a.txt", "apples")).warning).toContain("embedding model failed");
  expect(await library.search("apples")).toMatchObject({
    hits: [{ name: "a.txt" }],
    notes: [expect.stringContaining("keyword only")],
  });
});

test("a long PDF reports its pages, and cancelling it stores nothing", async () => {
  const library = await startLibrary();
  const pagesRead: number[] = [];
  library.engine.subscribe({ name: "knowledge" }, ({ progress }) => {
    if (progress?.total === 200) pagesRead.push(progress.done);
    if (progress?.done === 8) void library.engine.submit("knowledge.cancel", {});
  });
  const added = await library.add("long.pdf", makePdf(Array(200).fill("text")));
  expect(added.error.code).toBe("cancelled");
  expect(pagesRead.slice(0, 2)).toEqual([4, 8]);
  expect((await library.list()).documents).toEqual([]);
});
