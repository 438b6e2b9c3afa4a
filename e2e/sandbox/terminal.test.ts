// The engine's line editor on the real shell, judged by what xterm.js would show.
import xterm from "@xterm/headless";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { openOptimiserRuntime } from "../../worker/features/benchmarks/optimise/runtime.ts";
import { LineTerminal } from "../../worker/features/terminal/line-terminal.ts";
import { isUnfinished } from "../../worker/features/terminal/unfinished.ts";
import { runtimeInThread } from "./in-thread.ts";

const [UP, DOWN, RIGHT, LEFT] = [..."ABCD"].map((letter) => `\x1b[${letter}`);
const paste = (text) => `\x1b[200~${text}\x1b[201~`;

function open(columns = 60, runtime = runtimeInThread()) {
  const screen = new xterm.Terminal({ cols: columns, rows: 100, allowProposedApi: true });
  const terminal = new LineTerminal(runtime, { columns, rows: 100 }, (text) => screen.write(text));
  const { active } = screen.buffer;
  async function rows() {
    await new Promise((resolve) => screen.write("", resolve));
    const all = Array.from({ length: active.length }, (_, row) => active.getLine(row));
    return all
      .map((line) => line.translateToString().trimEnd())
      .join("\n")
      .trimEnd();
  }
  const shows = (text) =>
    vi.waitFor(async () => expect(await rows()).toMatch(text), { timeout: 20_000, interval: 5 });
  return { terminal, runtime, rows, shows, cursor: () => [active.cursorY, active.cursorX] };
}

test("the folder and variables carry over, also for lines typed ahead", async () => {
  const { terminal, shows } = open();
  terminal.write("mkdir 東; cd 東\rexport A=é; b=2\rfalse\r");
  terminal.write("echo $A$b $? $(pwd) $(bash -c 'echo $A')\r");
  await shows(/\né2 1 \/workspace\/東 é\n東 \$$/);
});

test("history, editing keys and Tab", async () => {
  const { terminal, shows } = open();
  terminal.write("echo one > 'a file.txt'; touch ab\r");
  await shows(/\nworkspace \$$/);
  terminal.write(`draft${UP}${DOWN}\x17cat a\t`);
  await shows(/\$ cat a\na file.txt {2}ab\nworkspace \$ cat a$/);
  terminal.write("\\ \t");
  await shows(/cat a\\ file.txt$/);
  terminal.write("\r");
  await shows(/\none\nworkspace \$$/);
  terminal.write(`${UP}\x01${RIGHT}\x7f\x04\x04wc -c\r`);
  await shows(/4 a file.txt\n/);
});

test("a paste waits for Enter, and an unfinished line for its end", async () => {
  const { terminal, shows, rows } = open();
  terminal.write(paste("echo a\recho b\x03\r"));
  expect(await rows()).toBe("workspace $ echo a\n> echo b");
  terminal.write("\r");
  await shows(/\na\nb\nworkspace \$$/);
  terminal.write("for i in 1 2; do\recho $i\rdone\r");
  await shows(/> done\n1\n2\n/);
});

test("a program gets edited lines after its question, Ctrl-D and Ctrl-C", async () => {
  const { terminal, shows } = open();
  terminal.write("read -rp 'Name: ' n; echo Hi $n; cat | sort; sleep 1000\r");
  await shows(/\nName:$/);
  terminal.write("Adx");
  terminal.write("\x7fa\r");
  await shows(/\nName: Ada\nHi Ada$/);
  terminal.write(`${paste("b\ra\r")}\x04`);
  await shows(/\nb\na\na\nb$/);
  terminal.write("\x03");
  await shows(/\n\^C\nworkspace \$$/);
});

test("a job prints above the line being typed, and ends with the terminal", async () => {
  const { terminal, shows, runtime } = open();
  terminal.write("{ until [ -e go ]; do sleep 0.01; done; echo news; sleep 1000; } &\r");
  await shows(/\nworkspace \$$/);
  terminal.write("exi");
  await runtime.files.write("/workspace/go", new Uint8Array());
  await shows(/\nnews\nworkspace \$ exi$/);
  terminal.write("t\r");
  expect(await terminal.exited).toBe(0);
});

test("however a line was edited and wrapped, the screen is as if it had been drawn once", async () => {
  const key = fc.constantFrom("a", "bcd ", "東", "e\u0301", LEFT, RIGHT, "\x7f", "\x01", "\x17");
  const runtime = runtimeInThread();
  const property = fc.asyncProperty(fc.array(key, { maxLength: 40, size: "max" }), async (keys) => {
    const [stepwise, atOnce] = [open(14, runtime), open(14, runtime)];
    for (const one of keys) stepwise.terminal.write(one);
    atOnce.terminal.write(`${keys.join("")}\x0c`);
    expect(await stepwise.rows()).toBe(await atOnce.rows());
    expect(stepwise.cursor()).toEqual(atOnce.cursor());
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ["echo 'a", "'"],
  ['echo "a\\"', '"'],
  ["a \\", "b"],
  ["a | # why", "b"],
  ["cat <<'E'\nit's", "E"],
  ["if a; then for i in 1; do echo done; done", "fi"],
  ["f() {", "echo if # it's\n}"],
  ["while a; do b <<< c", "done | sort"],
])("%j is unfinished until %j", (start, rest) => {
  expect([isUnfinished(start), isUnfinished(`${start}\n${rest}`)]).toEqual([true, false]);
});

test("a runtime that refuses a command says why, and the prompt comes back", async () => {
  const ground = { workspace: "/w", agentState: "/a", scratchpad: "/s" };
  const { terminal, shows } = open(60, openOptimiserRuntime(undefined, ground));
  terminal.write("ls\r");
  await shows(/^workspace \$ ls\nAn optimiser runs no commands\.\nworkspace \$$/);
});
