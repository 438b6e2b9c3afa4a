import { rmSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { AGENT_STATE, calling, CONFIG, running, setUpMachine } from "./machine.ts";

const VAULT = `${AGENT_STATE}/.vault.toml`;
const SECRET = "made-up-secret-0123456789";
const fromNotepad = (text: string) =>
  Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");

test("models are added at once, changed, chosen and removed in a private file", async () => {
  const { root, model, floe, succeed, read } = await setUpMachine();
  rmSync(root, { recursive: true });
  const config = (line: string) => succeed(["config", "model", ...line.split(" ")]);
  expect(await floe(["run", "Go"])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("floe config model add"),
  });

  await Promise.all([
    config(`add --provider mine --model-id a --base-url ${model.baseUrl()} --api-key ${SECRET}`),
    config("add --provider deepseek --model-id b"),
  ]);
  await config("add --provider mine --model-id a --context-window 9000 --no-vision --set-default");
  await config("vision --model-id b");
  const { stdout } = await config("list");
  expect(stdout).toMatch(new RegExp(`mine +a +default +9K +••••6789 +${model.baseUrl()}\n`));
  expect(stdout).toMatch(/deepseek +b +vision .*\$DEEPSEEK_API_KEY/);
  await config("remove --provider deepseek --model-id b");
  expect(read(CONFIG)).not.toContain("deepseek");
  expect([root, `${root}/${CONFIG}`].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
});

test("a key is found in .env or the environment, and commands do not inherit it", async () => {
  const { model, workspace, entry, put, floe, succeed, lastMessages } = await setUpMachine({
    apiKey: SECRET,
  });
  put(CONFIG, fromNotepad(`${entry}api_key_env = "MY_KEY"\n`));
  const missing = await floe(["run", "Go"], { env: { OPENAI_API_KEY: SECRET } });
  expect(missing.code).toBe(3);
  expect(missing.stderr).toContain(
    `MY_KEY and CUSTOM_API_KEY in the environment, ${workspace}/.env`,
  );

  put(`${workspace}/.env`, fromNotepad(`# keys\nexport MY_KEY = "${SECRET}" # mine\n`));
  model.enqueue("From the file.", running('echo "[$MY_KEY]"'), "From the environment.");
  await succeed(["run", "Go"]);
  put(`${workspace}/.env`, "MY_KEY=stale");
  await succeed(["run", "Go"], { env: { MY_KEY: SECRET } });
  expect(lastMessages().at(-1)).toBe("[]\n");
});

test("a vault value reaches commands, and neither the model, the trace nor the screen", async () => {
  const { model, root, workspace, succeed, read, lastMessages } = await setUpMachine();
  await succeed(["config", "vault", "set", "--key", "TOKEN"], { input: `${SECRET}\n` });
  expect(statSync(`${root}/${VAULT}`).mode & 0o777).toBe(0o600);
  model.enqueue(running("echo $TOKEN | tee t"), calling("read_file", { file_path: "t" }), "Done.");
  const { stdout } = await succeed(["run", "Go", "--json"]);

  expect(read(`${workspace}/t`)).toBe(`${SECRET}\n`);
  expect(model.requests[0].system).toContain("TOKEN");
  expect(lastMessages().filter((text) => text.includes("[vault:TOKEN]"))).toHaveLength(2);
  expect(stdout + JSON.stringify(model.requests)).not.toContain(SECRET);
  expect((await succeed(["config", "vault", "list"])).stdout).toMatch(/TOKEN +••••6789\n$/);
});

test.each([CONFIG, VAULT])("a fault in %s is placed and not quoted", async (file) => {
  const { root, put, floe } = await setUpMachine();
  put(file, `# secrets\nname = "${SECRET}\n`);
  const { code, stderr } = await floe(["run", "Go"]);
  expect([code, stderr]).toEqual([3, expect.stringContaining(`${root}/${file}, line 2: `)]);
  expect(stderr).not.toContain("made-up");
});

test("the language follows LANG until one is chosen, which is kept", async () => {
  const { floe, succeed } = await setUpMachine();
  const listing = async (LANG: string) => (await floe(["sessions"], { env: { LANG } })).stdout;
  expect(await listing("zh_CN.UTF-8")).toContain("还没有会话");
  await succeed(["config", "lang", "zh"]);
  expect(await listing("en_US.UTF-8")).toContain("还没有会话");

  const lines = ["relay --help", "devices", "web --port x", "run --model-id no Go"];
  const ended = await Promise.all(lines.map((line) => floe(line.split(" "))));
  expect(ended.map(({ stdout, stderr }) => stdout + stderr)).toEqual([
    expect.stringMatching(/^用法： floe relay[^]*监听的地址 \(默认: "127.0.0.1"\)[^]*该口令。\n$/),
    "还没有配对的设备。配对设备：floe pair\n",
    'floe: --port 必须是 0 到 65535 的整数，而不是 "x"。\n',
    expect.stringContaining("floe: 没有可用的模型。The model no"),
  ]);
});

test("config edit opens a file in the editor, and names what is then wrong with it", async () => {
  const { floe, read } = await setUpMachine();
  const edit = (text: string, ...file: string[]) =>
    floe(["config", "edit", ...file], { env: { EDITOR: `echo '${text}' >` } });
  const instructions = await edit("Be brief.", "instructions");
  const [settings, project] = await Promise.all([edit("max_turns: many"), edit("[[", "project")]);
  expect(read(`${AGENT_STATE}/AGENTS.md`)).toBe("Be brief.\n");
  expect([instructions, settings, project].map(({ code }) => code)).toEqual([0, 3, 3]);
  expect(settings.stderr).toContain("max_turns");
  expect((await edit("", "project")).code).toBe(0);
});
