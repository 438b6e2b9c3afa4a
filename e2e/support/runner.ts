// The built `floe pair`, in a process of its own, on a project of its own.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import { expect, test as base } from "./chat.ts";

const FLOE = fileURLToPath(new URL("../../dist-node/floe.js", import.meta.url));

export class RunnerProcess {
  readonly home = realpathSync(mkdtempSync(`${tmpdir()}/floe-runner-`));
  readonly project = `${this.home}/shop`;
  readonly #env = { PATH: process.env.PATH, HOME: this.home, SHELL: "/bin/bash" };
  #child?: ChildProcess;
  #unread = "";

  constructor(private readonly relay: string) {
    mkdirSync(this.project);
  }

  /** Resolves to the link that it prints. */
  start(...flags: string[]): Promise<string> {
    const args = [FLOE, "pair", this.project, "--relay", this.relay, ...flags];
    this.#unread = "";
    this.#child = spawn(process.execPath, args, { env: this.#env });
    for (const output of [this.#child.stdout, this.#child.stderr]) {
      output.setEncoding("utf8").on("data", (text) => (this.#unread += text));
    }
    return this.prints(/http\S+\/pair#\S+(?=\n)/);
  }

  /** Waits for the next output that matches. */
  async prints(pattern: RegExp): Promise<string> {
    await expect.poll(() => this.#unread, { intervals: [50] }).toMatch(pattern);
    const found = pattern.exec(this.#unread);
    this.#unread = this.#unread.slice(found.index + found[0].length);
    return found[0];
  }

  type(line: string): void {
    this.#child.stdin.write(`${line}\n`);
  }

  floe(...args: string[]): string {
    return execFileSync(process.execPath, [FLOE, ...args], { env: this.#env, encoding: "utf8" });
  }

  read(name: string): string {
    return readFileSync(`${this.project}/${name}`, "utf8");
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.#child?.kill(signal)) await once(this.#child, "exit");
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** `runner` is not started yet. Its relay is the app's own. */
export const test = base.extend<{ runner: RunnerProcess }>({
  runner: async ({ app }, use) => {
    const runner = new RunnerProcess(app.url);
    await use(runner);
    await runner.remove();
  },
});
