// A home folder, a workspace and a scripted model, for the built `floe` command.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import { temporaryFolder } from "../../runner/node/testing/folder.ts";
import { type ModelServerOptions, startModelServer } from "../model/server.ts";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
export const FLOE = `${CHECKOUT}dist-node/floe.js`;
export const CONFIG = "default_project/.project_config.toml";
export const AGENT_STATE = "default_project/agents/default_agent/agent_state";

export const canConfine =
  spawnSync("bwrap", ["--ro-bind", "/", "/", "--unshare-all", "true"]).status === 0;

export const calling = (name: string, args: object) => ({ calls: [{ name, args }] });
export const running = (cmd: string) => calling("exec_command", { cmd });
export const until = <T>(check: () => T) => vi.waitUntil(check, { timeout: 60_000, interval: 10 });

export const recordsIn = (lines: string) =>
  lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export async function setUpMachine(options: ModelServerOptions = {}) {
  const home = temporaryFolder();
  const [root, workspace] = [`${home}/.floe/data`, `${home}/my work`];
  const model = await startModelServer(options);
  onTestFinished(() => model.close());

  function put(path: string, content: string | Uint8Array) {
    mkdirSync(dirname(resolve(root, path)), { recursive: true });
    writeFileSync(resolve(root, path), content);
  }
  const entry = `[[models]]\nprovider = "custom"\nmodel_id = "m"\nbase_url = "${model.baseUrl()}"\n`;
  mkdirSync(workspace);
  put(CONFIG, entry);

  /** Stdin stays open unless `input` is given, as it does under many programs. */
  function launch(program: string, args: string[], { env = {}, input = undefined } = {}) {
    const child = spawn(program, args, {
      cwd: workspace,
      env: { PATH: process.env.PATH, HOME: home, ...env },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    if (input !== undefined) child.stdin.on("error", () => {}).end(input);
    const seen = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (seen.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (seen.stderr += text));
    const ended = once(child, "close").then(([code]) => ({ code, ...seen }));
    return { child, seen, ended };
  }
  const start = (args: string[], more?) => launch(process.execPath, [FLOE, ...args], more);
  const floe = (args: string[], more?) => start(args, { input: "", ...more }).ended;

  return {
    ...{ home, root, workspace, model, entry, put, launch, start, floe },
    read: (path: string) => readFileSync(resolve(root, path), "utf8"),
    /** What the model was last told. */
    lastMessages: () => model.requests.at(-1).messages.map(({ text }) => text),
    async succeed(args: string[], more?) {
      const result = await floe(args, more);
      expect(result.code, result.stderr).toBe(0);
      return result;
    },
  };
}
