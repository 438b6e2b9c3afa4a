import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { shareRoot } from "../../runner/node/resident/share.ts";
import { gate as createGate } from "../model/script.ts";
import { AGENT_STATE, calling, CONFIG, running, setUpMachine } from "./machine.ts";
import { openTerminal } from "./terminal.ts";

test("a first chat: set-up, a paste, approvals, steering, undo, and coming back", async () => {
  const machine = await setUpMachine();
  const { model, workspace, put, read } = machine;
  put(CONFIG, "");
  put(`${workspace}/my notes.txt`, "one\ntwo\n");
  const chat = openTerminal(machine, ["chat", "-s", "first"], {
    MY_KEY: "sk-lent",
    EDITOR: `echo Editing; read -r line; echo "$line" >`,
  });
  await chat.shows("Which provider?");
  await chat.enter("another", "address");
  await chat.enter(model.baseUrl(), "API key");
  await chat.enter("sk-hidden", "▸ scripted-model");
  model.enqueue("Hi.");
  await chat.enter("", "Saved custom/scripted-model.");
  expect(read(CONFIG)).toContain("sk-hidden");

  const gate = createGate();
  model.enqueue(
    { ...calling("write_file", { file_path: "my notes.txt", content: "one\n2\n" }), gate },
    running("touch ran"),
    "## Done\n\n- \x1b]0;title\x07**all** of it",
  );
  chat.type("\x1b[200~Edit\rthis:\x1b[201~ @my");
  await chat.shows("▸ my notes.txt");
  await chat.enter("\t", "Working");
  await chat.enter("Be quick", "queued: Be quick");
  chat.type("y");
  gate.release();
  await chat.shows("An approval is waiting");
  chat.type("\x03");
  await chat.shows(/-two\n +\+2[^]*Allow\?/);
  await chat.enter("y", /touch ran[^]*Allow\?/);
  await chat.enter("not that", /## Done\n\n• all of it[^]* s · \S+ tokens/);
  expect(machine.lastMessages().join()).toMatch(/Edit\nthis:[^]*Be quick[^]*not that/);
  expect(existsSync(`${workspace}/ran`)).toBe(false);
  expect(chat.text()).toContain("✓ write_file my notes.txt  +1 −1");
  expect(chat.raw()).not.toMatch(/sk-hidden|\]0;title/);

  await chat.enter("/undo", "Put these files back");
  await chat.enter("y", "Files put back: 1.");
  expect(readFileSync(`${workspace}/my notes.txt`, "utf8")).toBe("one\ntwo\n");
  chat.type("\x03");
  await chat.enter("!echo $((6 * 7))", "  42");

  await chat.enter("/setup", "▸ Anthropic");
  await chat.enter("another", /address\n\?/);
  await chat.enter(model.baseUrl(), "API key");
  await chat.enter("$NO_KEY", "$NO_KEY is not set");
  await chat.enter("$MY_KEY", "▸ scripted-model");
  model.enqueue("Hi.");
  await chat.enter("", /Saved custom[^]*Saved custom/);
  expect(JSON.stringify(model.requests.at(-1).headers)).toContain("sk-lent");
  expect(read(CONFIG)).toContain('api_key_env = "MY_KEY"');
  expect(read(CONFIG)).not.toContain("sk-");

  await chat.enter("/mcp edit", "Editing");
  await chat.enter('{"mcpServers":{"mine":{"command":"true"}}}', "mine  untried");

  const rival = await machine.floe(["chat", "-s", "first"]);
  expect([rival.code, rival.stderr]).toEqual([5, expect.stringContaining("is in use")]);
  await chat.enter("!sleep 600", /[⠀-⣿] ! sleep/);
  chat.type("\x04");
  expect(await chat.ended).toBe(0);

  const again = openTerminal(machine, ["chat", "-s", "First"], { NO_COLOR: "1", FLOE_LANG: "zh" });
  await again.shows(/── first ──[^]* 42[^]*上下文/);
  again.type("\x1b[A");
  await again.shows("› !sleep");
  again.type("\x03");
  await again.enter("/thinking low", "思考: low");
  expect(again.raw()).not.toMatch(/\[3\dm/);
  again.type("\x03\x03");
  expect(await again.ended).toBe(0);
});

test("attached, it asks for a subagent, and goes on when the holder ends", async () => {
  const machine = await setUpMachine();
  const holder = await shareRoot(machine.root);
  machine.model.enqueue(
    calling("run_subagent", { prompt: "Do it", description: "work" }),
    running("touch ran"),
    "It is made.",
    "All done.",
    { text: "Never ends", stall: true },
  );
  const chat = openTerminal(machine, ["chat", "-s", "x", "Go"]);
  await chat.shows(/attached[^]*↳ \w+ exec_command touch ran[^]*Allow\?/);
  await holder.close();
  await chat.shows(/data root has ended[^]*touch ran[^]*Allow\?/);
  await chat.enter("y", /All done\.[^]* s · \S+ tokens/);
  expect(existsSync(`${machine.workspace}/ran`)).toBe(true);
  await chat.enter("More", "Never ends");
  await chat.enter("/later Last", "queued: Last");
  chat.type("\x1b\x1b");
  await chat.shows("› More\n\n› /later Last\n\nNever ends\n\nStopped.");
});

test("piped lines are inputs in turn, and only a plain answer approves", async () => {
  const { model, floe, put, workspace, lastMessages } = await setUpMachine();
  put(`${AGENT_STATE}/commands/greet.md`, "Greet $ARGUMENTS");
  model.enqueue(running("touch a"), running("touch b"), "**First.**", "Second.");
  const { code, stdout } = await floe(["chat"], { input: "Go\ny\n/greet Ada\n/nope\n" });
  expect(stdout).toMatch(/✓ exec_command touch a[^]*denied[^]*First\.[^]*Second\.[^]*no command/);
  expect([existsSync(`${workspace}/a`), existsSync(`${workspace}/b`)]).toEqual([true, false]);
  expect([lastMessages().at(-1), code]).toEqual(["Greet Ada", 2]);

  put(CONFIG, "");
  expect((await floe(["chat"])).code).toBe(3);
});

test("the commands answer, and what one chat exports another imports", async () => {
  const { floe, put, home, entry, workspace } = await setUpMachine({ script: () => "Yes." });
  put(`${workspace}/a.txt`, "tea");
  async function expectAnswers(args: string[], steps: [string, RegExp][]) {
    const input = steps.map(([line]) => `${line}\n`).join("");
    const { stdout } = await floe(["chat", ...args], { input });
    const answers = stdout.split(/^› \/.*\n/m).slice(1);
    expect(answers).toEqual(steps.map(([, answer]) => expect.stringMatching(answer)));
  }

  await expectAnswers(
    ["-s", "one", "First"],
    [
      ["/help", /\/plan-edit NAME +Open a plan/],
      ["/retry", /taken back[^]*› First\n\nYes\./],
      ["/edit Second", /› Second\n\nYes\./],
      ["/history", /^\n› Second\nYes\.\s*$/],
      ["/history-info", /\d:\d\d +Second · 6 characters, and 4 in answer/],
      ["/replay", /› Second\n\nYes\./],
      ["/skill code-review Third", /Skills: code-review/],
      ["/compact", /summarised/],
      ["/clear", /emptied/],
      ["/thinking high", /: high/],
      ["/unsafe", /: allow-all/],
      ["/status", /Thinking +high\nApproval +allow-all/],
      ["/config max_turns 5", /max_turns +5/],
      ["/config max_turns [", /^\nYAML: .*\n\n$/],
      ["/notes likes tea", /Saved likes-tea\.md/],
      ["/embed a.txt", /Added a\.txt/],
      ["/tools", /exec_command/],
      ["/plan-edit x", /no "x"/],
      ["/screenshot", /Only the app/],
      ["/rename", /\/rename NAME/],
      ["/export ~/one.zip", /Wrote/],
      ["/fork", /in a copy/],
      ["/sessions", /▸ \w+ +one \(fork\).*\n· \w+ +one · /],
      ["/resume two", /new conversation, called "two"/],
      ["/resume ONE", /── one ──/],
    ],
  );
  put(`${home}/other/${CONFIG}`, entry);
  await expectAnswers(
    ["--root", `${home}/other`],
    [["/import ~/one.zip", /Imported session-\S+ one[^]*── one ──/]],
  );
});
