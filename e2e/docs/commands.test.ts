import { cpSync, symlinkSync } from "node:fs";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { defineProgram } from "../../runner/cli/program.ts";
import { canConfine } from "../../worker/features/devices/testing/paired.ts";
import { CONFIG, FLOE, setUpMachine } from "../cli/machine.ts";
import { blocksIn, floeCallsIn, linesOf, type Piece, SPANS, tokensOf } from "./pages.ts";

const PARSED = new Error("It would run.");
const PLACEHOLDER = /^[A-Z_]+…?$|…$/;
/** The prologue of the link's handshake. */
const NOT_COMMANDS = ["floe link 1"];

const everyCommand = (command: Command): Command[] => [
  command,
  ...command.commands.flatMap(everyCommand),
];

/** The real definitions, stopped before any action. In prose, a command may lack what it needs. */
async function startParser(isProse: boolean) {
  const program = await defineProgram(() => true, { writeOut() {}, writeErr() {} });
  program.hook("preAction", () => {
    throw PARSED;
  });
  for (const command of isProse ? everyCommand(program) : []) {
    for (const option of command.options) option.makeOptionMandatory(false);
    for (const argument of command.registeredArguments) argument.argOptional();
  }
  return async (words: string[]): Promise<string | undefined> => {
    const error = await program.parseAsync(words, { from: "user" }).catch((thrown) => thrown);
    if (error === PARSED || error.exitCode === 0) return undefined;
    if (isProse && error.code === "commander.help") return undefined;
    const isAboutPlaceholder = words.some(
      (word) => PLACEHOLDER.test(word) && new RegExp(`["']${word}["']`).test(error.message),
    );
    return isAboutPlaceholder && !/unknown/.test(error.message) ? undefined : error.message;
  };
}

/** What a synopsis stands for: with all that is optional, and with each of `a|b`. */
function readingsOf([word, ...rest]: string[]): string[][] {
  if (word === undefined) return [[]];
  const choices = /^["']/.test(word) ? [word.slice(1, -1)] : word.replace(/[[\]]/g, "").split("|");
  return choices.flatMap((choice) => readingsOf(rest).map((tail) => [choice, ...tail]));
}

async function objectionsTo(pieces: Piece[], isProse: boolean) {
  const parse = await startParser(isProse);
  const objections: string[] = [];
  const calls = pieces.flatMap((piece) =>
    linesOf(piece).flatMap((line) => floeCallsIn(line).map((call) => ({ ...piece, call }))),
  );
  expect(calls.length).toBeGreaterThan(20);
  for (const { page, call } of calls) {
    // Where one line lists several commands, it leaves out their arguments.
    const isList = !isProse && call.some((word) => /^\w+\|/.test(word));
    for (const words of readingsOf(call)) {
      const objection = await (isList ? await startParser(true) : parse)(words);
      if (objection) objections.push(`${page}: floe ${words.join(" ")}: ${objection}`);
    }
  }
  return objections;
}

test("every floe command in an example parses", async () => {
  expect(await objectionsTo(blocksIn("sh", "text"), false)).toEqual([]);
});

test("every floe command in prose parses", async () => {
  const spans = SPANS.filter(({ text }) => !NOT_COMMANDS.includes(text));
  expect(await objectionsTo(spans, true)).toEqual([]);
});

test("every flag in a table of flags exists", async () => {
  const options = everyCommand(await defineProgram(() => true)).flatMap((one) => one.options);
  const known = options.flatMap(({ short, long }) => [short, long]);
  const flags = tokensOf("table")
    .filter(({ header }) => /^(Flag|Option)/.test(header[0].text))
    .flatMap(({ page, rows }) =>
      rows.flatMap(([{ text }]) =>
        (text.match(/(?<=[` ])--?[a-z][\w-]*/g) ?? []).map((flag) => ({ page, flag })),
      ),
    );
  expect(flags.length).toBeGreaterThan(20);
  expect(flags.filter(({ flag }) => !known.includes(flag))).toEqual([]);
});

/** Blocks that need a provider or a site, and lines that serve or need a clever model. */
const NEEDS_NETWORK = /--provider|:\/\//;
const CANNOT_RUN = /floe (pair|web|relay|server|bench optimize|config edit)\b/;

test("the examples that need no network run", async () => {
  const machine = await setUpMachine({ script: () => "Done." });
  const { home, root, workspace, entry, put, succeed } = machine;
  put(CONFIG, entry + entry.replace('"m"', '"fast"'));
  put(`${workspace}/README.md`, "A project.\n");
  put("default_project/agents/reviewer/agent_state/system_config.yaml", "name: Reviewer\n");
  const { stdout } = await succeed(["run", "-m", "Hello", "--json"]);
  const values = { ID: JSON.parse(stdout.split("\n")[0]).payload.session_id, OTHER: "fast" };
  cpSync(root, `${home}/.penguin/data`, { recursive: true });
  cpSync(`${root}/default_project/agents/default_agent/traces`, `${workspace}/traces`, {
    recursive: true,
  });
  // An earlier page's example exports it.
  symlinkSync("run.floe.zip", `${workspace}/fix.floe.zip`);

  const lines = blocksIn("sh")
    .filter(({ text }) => !NEEDS_NETWORK.test(text) && (canConfine || !text.includes("--confine")))
    .flatMap(linesOf)
    .filter((line) => floeCallsIn(line).length > 0 && !CANNOT_RUN.test(line))
    .map((line) => line.replace(/\b(ID|OTHER)\b…?/g, (_, name) => values[name]));
  expect(lines.length).toBeGreaterThan(12);
  const standIns = `floe() { "${process.execPath}" "${FLOE}" "$@"; }; npm() { echo "1 failed"; }`;
  for (const line of new Set(lines)) {
    const { ended } = machine.launch("bash", ["-c", `${standIns}; ${line}`], { input: "" });
    const { code, stderr } = await ended;
    expect.soft(code, `${line}\n${stderr}`).toBe(0);
  }
});
