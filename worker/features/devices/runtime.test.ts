import * as fs from "node:fs";
import { homedir } from "node:os";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { isRunning } from "../../../runner/node/testing/running.ts";
import { until } from "../../host/testing/rig.ts";
import type { Runtime } from "../../ports.ts";
import { encodeText } from "../../state/text.ts";
import { RUNTIME_CONTRACT, runLine, watch } from "../../testing/runtime-contract.ts";
import { canConfine, pairDevice, startMachine } from "./testing/paired.ts";

beforeEach(() => {
  vi.stubEnv("LC_ALL", "C.UTF-8").stubEnv("SHELL", "/bin/bash");
  return () => vi.unstubAllEnvs();
});

async function setUp(options?: { confine: boolean }) {
  const machine = await startMachine(options);
  const device = await pairDevice(machine);
  return { ...machine, ...device, machine, runtime: device.open() };
}

/** The cases run side by side, each in its own session and folder of one runner. */
async function passesContract(options?: { confine: boolean; except: string }) {
  const { project, open } = await setUp(options);
  const cases = [...RUNTIME_CONTRACT.filter(({ name }) => name !== options?.except).entries()];
  const failures: string[] = [];
  async function work() {
    for (let next = cases.shift(); next; next = cases.shift()) {
      const [index, { name, run }] = next;
      fs.mkdirSync(`${project}/${index}`);
      const runtime = open(`s${index}`, `${project}/${index}`);
      await run(runtime).catch((error) => failures.push(`${name}: ${error.message}`));
    }
  }
  await Promise.all([work(), work(), work(), work()]);
  expect(failures).toEqual([]);
}

function openTerminal(runtime: Runtime) {
  let screen = "";
  const terminal = runtime.openTerminal({ columns: 90, rows: 30 }, (text) => (screen += text));
  return { terminal, shows: (text: string) => until(() => screen.includes(text)) };
}

async function hasWorkingTerminal(runtime: Runtime) {
  const { terminal, shows } = openTerminal(runtime);
  // More than is kept for a runner, which must not cost what is typed after it.
  terminal.write("x".repeat(5_000_000));
  terminal.write("test -t 0 && echo size=$(stty size) in $PWD\r");
  await shows(`size=30 90 in ${runtime.ground.workspace}`);
  terminal.resize({ columns: 50, rows: 10 });
  terminal.write("sh -c 'echo now=$(stty size); exec sleep 1000'\r");
  await shows("now=10 50");
  terminal.write("\u0003");
  await shows("^C");
  terminal.write("exit 7\r");
  expect(await terminal.exited).toBe(7);
}

test("passes the runtime contract", () => passesContract());

test("has a real terminal", async () => hasWorkingTerminal((await setUp()).runtime));

test("a reloaded tab gets its terminal back, and closing it ends what it started", async () => {
  const { open } = await setUp();
  const first = openTerminal(open());
  first.terminal.write("KEPT=4$((1+1)); sleep 1000 & echo $! > pid; echo set-$KEPT\r");
  await first.shows("set-42");
  const runtime = open();
  const second = openTerminal(runtime);
  await second.shows("set-42");
  second.terminal.write("echo still-$KEPT\r");
  await second.shows("still-42");
  second.terminal.kill();
  const pid = Number(fs.readFileSync(`${runtime.ground.workspace}/pid`));
  await until(() => !isRunning(pid));
});

test("a character split around the other pipe, and around a cut, arrives whole", async () => {
  const { runtime, relay } = await setUp();
  const line = String.raw`printf '\xf0'; echo between >&2; read go; printf '\x9f\x90\xa7'; yes 🐧é | head -40000`;
  const process = watch(runtime, line, { interactive: true });
  await process.printed("between\n");
  let fullFrames = 0;
  relay.choose = (message) =>
    message.length > 30_000 && ++fullFrames % 3 === 0 ? "cut" : undefined;
  process.write("\n");
  expect(await process.exited).toBe(0);
  expect(process.output()).toBe(`between\n🐧${"🐧é\n".repeat(40_000)}`);
  expect(relay.counts.cut).toBeGreaterThan(0);
});

test("a command's id starts it once, also across a restart of the runner", async () => {
  const { runtime, machine, project } = await setUp();
  const line = "echo ran >> log; echo out; exit 3";
  const first = await runLine(runtime, line, { id: "a" });
  await machine.stop();
  await machine.start();
  expect(await runLine(runtime, line, { id: "a" })).toEqual(first);
  expect(fs.readFileSync(`${project}/log`, "utf8")).toBe("ran\n");
  expect((await runLine(runtime, "echo other", { id: "a" })).output).toContain("another command");

  let told = "";
  expect(await runtime.attach("b", (text) => (told += text)).exited).not.toBe(0);
  expect(told).toContain("was not run");
  await runLine(runtime, "touch late", { id: "b" });
  expect(fs.existsSync(`${project}/late`)).toBe(false);
});

test("a command that an earlier engine killed is not passed off as one that failed", async () => {
  const { runtime, open } = await setUp();
  const first = watch(runtime, "echo begun; sleep 1000", { id: "a" });
  await first.printed("begun\n");
  first.kill();
  await first.exited;
  expect(first.output()).toBe("begun\n");

  let told = "";
  expect(await open().attach("a", (text) => (told += text)).exited).toBe(143);
  expect(told).toMatch(/^begun\n\n\[Floe stopped this .* part of its work\.\]\n$/);
});

test("refuses every path that leaves the shared folder, by name or by link", async () => {
  const { runtime, connection, top, project, dataRoot, machine } = await setUp();
  const { files } = runtime;
  fs.writeFileSync(`${top}/secret`, "private");
  fs.mkdirSync(`${project}-sibling`);
  const links = { out: top, file: "../secret", dangling: `${top}/new`, loop: "loop", own: "real" };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, `${project}/${name}`);
  const bytes = encodeText("x");
  await files.write(`${project}/own`, bytes);

  const attempts = ["/secret", "/project-sibling/a", "/project/out/secret", "/project/file"]
    .concat("/project/dangling", "/project/out/new/deep", "/data/.floe/runner/identity.json")
    .map((path) => top + path)
    .flatMap((path) => [
      files.stat(path),
      files.list(path),
      files.read(path),
      files.write(path, bytes),
      files.makeDirectory(path),
      files.setAttributes(path, { mode: 0o777 }),
    ])
    .concat(
      files.remove(`${project}/out/secret`),
      files.move(`${project}/real`, `${project}/out/a`),
    );
  for (const outcome of await Promise.allSettled(attempts)) {
    expect(outcome).toMatchObject({
      reason: { code: "EACCES", message: expect.stringMatching(/outside what the runner/) },
    });
  }
  await expect(files.read(`${project}/loop`)).rejects.toMatchObject({ code: "ELOOP" });
  await expect(files.remove(project)).rejects.toMatchObject({ code: "EBUSY" });
  const dotted = connection.call("file.stat", { path: `${project}/../secret` });
  await expect(dotted).rejects.toMatchObject({ code: "bad_input" });
  const elsewhere = await runLine(runtime, "touch here", { cwd: `${project}/out` });
  expect(elsewhere).toMatchObject({
    code: 126,
    output: expect.stringMatching(/Permission denied/),
  });

  await files.remove(`${project}/file`);
  expect(fs.readdirSync(top).sort()).toEqual(["data", "project", "project-sibling", "secret"]);
  expect(fs.readFileSync(`${top}/secret`, "utf8")).toBe("private");

  await machine.stop();
  await machine.start([top]);
  await expect(files.list(dataRoot)).rejects.toThrow("closed to devices");
});

test("holds a device to its rights, and to model APIs when it reaches out", async () => {
  const machine = await startMachine();
  fs.writeFileSync(`${machine.project}/a`, "text");
  machine.grants = ["view", "chat"];
  const { open, connection } = await pairDevice(machine);
  const { files, ground } = open();
  expect(await files.read(`${ground.workspace}/a`)).toEqual(encodeText("text"));
  await expect(files.remove(`${ground.workspace}/a`)).rejects.toThrow('without the "shell" right');
  expect(await runLine(open(), "rm a")).toMatchObject({
    code: 126,
    output: expect.stringMatching(/"shell" right/),
  });
  await expect(connection.call("device.list", {})).rejects.toMatchObject({ code: "not_allowed" });
  const url = `${machine.relay.url.replace("ws", "http")}/health`;
  const fetched = connection.call("model.fetch", { url, method: "GET", headers: {} });
  await expect(fetched).rejects.toThrow("only requests to a model's API");
});

test("revoking a device ends its commands without the relay, and spares the others", async () => {
  const { runtime, machine, relay, connection } = await setUp();
  const other = await pairDevice(machine, "tablet");
  const [doomed, spared] = [runtime, other.open()].map((one) => watch(one, "echo $$; sleep 1000"));
  await Promise.all([doomed.printed("\n"), spared.printed("\n")]);
  relay.down = true;
  relay.cutAll();
  await machine.devices().revoke((await machine.devices().find("phone")).id);
  await until(() => !isRunning(parseInt(doomed.output())));
  expect(isRunning(parseInt(spared.output()))).toBe(true);

  relay.down = false;
  expect(await doomed.exited).not.toBe(0);
  expect(doomed.output()).toContain("revoked this device");
  expect(connection.status).toMatchObject({ state: "refused", code: "revoked" });
});

describe.skipIf(!canConfine)("confined", () => {
  test("passes the runtime contract, but for process ids, which are each command's own", () =>
    passesContract({ confine: true, except: "lets a later command kill a job by its number" }));

  test("has a real terminal", async () =>
    hasWorkingTerminal((await setUp({ confine: true })).runtime));

  test("commands see and write nothing outside", async () => {
    const { runtime, top, dataRoot, project } = await setUp({ confine: true });
    fs.writeFileSync(`${top}/secret`, "private");
    const tries = [
      `cat ${top}/secret`,
      `cat ${dataRoot}/.floe/runner/identity.json`,
      `test -e ${import.meta.filename}`,
      "test -w /usr",
      `test -e /proc/${process.pid}/environ`,
    ].map((line) => `${line} 2> /dev/null && echo "could: ${line}"`);
    const line = `${tries.join("; ")}; touch in ../beside; ls -A ${homedir()} | grep -x .bashrc`;
    expect((await runLine(runtime, line)).output).toBe("");
    expect([`${project}/in`, `${top}/beside`].map(fs.existsSync)).toEqual([true, false]);
  });
});

test("--confine is refused where bubblewrap is missing", async () => {
  const { machine } = await setUp();
  await machine.stop();
  vi.stubEnv("PATH", machine.project);
  await expect(startMachine({ confine: true })).rejects.toThrow("needs bubblewrap");
});

test("a command does not inherit a variable that the data root names as a key", async () => {
  vi.stubEnv("LAB_TOKEN", "secret").stubEnv("LAB_NAME", "lab");
  const machine = await startMachine();
  await machine.stop();
  fs.mkdirSync(`${machine.dataRoot}/default_project`, { recursive: true });
  fs.writeFileSync(
    `${machine.dataRoot}/default_project/.project_config.toml`,
    '[[models]]\nprovider = "custom"\nmodel_id = "m"\napi_key_env = "LAB_TOKEN"\n',
  );
  await machine.start();
  const { open } = await pairDevice(machine);
  expect((await runLine(open(), 'echo "$LAB_TOKEN-$LAB_NAME"')).output).toBe("-lab\n");
});
