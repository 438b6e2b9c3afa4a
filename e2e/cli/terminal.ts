// The built `floe` in a pseudo-terminal, whose screen a real emulator draws.
import { spawn } from "@lydell/node-pty";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import xterm from "@xterm/headless";
import { expect, onTestFinished, vi } from "vitest";
import { FLOE } from "./machine.ts";

export function openTerminal({ home, workspace }, args: string[], env = {}) {
  const size = { cols: 80, rows: 24 };
  const screen = new xterm.Terminal({ ...size, allowProposedApi: true, reflowCursorLine: true });
  screen.loadAddon(new Unicode11Addon());
  screen.unicode.activeVersion = "11";
  const child = spawn(process.execPath, [FLOE, ...args], {
    ...size,
    name: "xterm-256color",
    cwd: workspace,
    env: { PATH: process.env.PATH, HOME: home, ...env },
  });
  let raw = "";
  let hasEnded = false;
  child.onData((data) => screen.write(data, () => (raw += data)));
  const ended = new Promise<number>((resolve) => child.onExit(({ exitCode }) => resolve(exitCode)));
  void ended.then(() => (hasEnded = true));
  onTestFinished(() => void (hasEnded || child.kill("SIGKILL")));

  /** With the scrollback. */
  function text() {
    const buffer = screen.buffer.active;
    const lines = Array.from({ length: buffer.length }, (_, at) => buffer.getLine(at));
    return lines
      .map((line) => line.translateToString(true).trimEnd())
      .join("\n")
      .trimEnd();
  }
  const shows = (wanted: string | RegExp) =>
    vi.waitFor(() => expect(text()).toMatch(wanted), { timeout: 30_000, interval: 10 });

  return {
    ...{ text, shows, ended },
    raw: () => raw,
    type: (keys: string) => child.write(keys),
    /** Types a line, and waits for what it leads to. */
    enter(line: string, wanted: string | RegExp) {
      child.write(`${line}\r`);
      return shows(wanted);
    },
    resize(cols: number, rows: number) {
      screen.resize(cols, rows);
      child.resize(cols, rows);
    },
  };
}
