import { expect, test } from "vitest";
import { defineProgram } from "./program.ts";
import { translate } from "./words/translate.ts";
import { zh } from "./words/zh.ts";

const everyCommand = (command) => [command, ...command.commands.flatMap(everyCommand)];

test("the Chinese help has every description, and none that is gone", async () => {
  let printed = "";
  const program = await defineProgram(() => true, { writeOut: (text) => (printed += text) });
  const commands = everyCommand(program);
  const described = commands.flatMap((one) => [
    one.description(),
    ...[...one.options, ...one.registeredArguments].map(({ description }) => description),
  ]);
  expect(described.filter((text) => text && !(text in zh.help))).toEqual([]);

  for (const command of commands) command.outputHelp();
  const shown = printed.replace(/\s+/g, " ");
  expect(Object.keys(zh.help).filter((text) => !shown.includes(text))).toEqual([]);
});

test.each([
  ["rnu", "未知命令 'rnu'（是不是指 run？）"],
  ["run --zzz", "未知选项 '--zzz'"],
  ["run -m", "选项 '-m, --message <text>' 缺少值"],
  ["sessions --limit x", "的值 'x' 无效。必须是整数。"],
  ["config lang fr", "参数 'language' 的值 'fr' 无效。可选值：en, zh。"],
  ["config vault set", "缺少必需的选项"],
  ["devices revoke", "缺少必需的参数 'device'"],
  ["chat -s a --resume", "不能与"],
  ["web a b", "'web' 的参数过多：最多 0 个，却给了 2 个。"],
])("commander's complaint of `floe %s` is translated", async (line, chinese) => {
  let complaint = "";
  const program = await defineProgram(() => true, { outputError: (text) => (complaint = text) });
  await expect(program.parseAsync(line.split(" "), { from: "user" })).rejects.toThrow();
  const problem = complaint.replace("error: ", "").trim().replace("\n", " ");
  expect(translate(problem, zh.usage)).toContain(chinese);
});

test("a translation shows each value of its English, but for the plural's s", () => {
  const blanks = (text: string) => text.match(/\{\w{2,}\}/g)?.sort();
  for (const [english, chinese] of Object.entries(zh.usage)) {
    expect(blanks(chinese), english).toEqual(blanks(english));
  }
});
