// What the commands that keep running share.
import type { Command } from "commander";
import { FloeError } from "../../worker/protocol/failure.ts";
import { DEFAULT_PORT, parsePort } from "../serve/port.ts";

export function withListenOptions(command: Command): Command {
  return command
    .option("--host <address>", "the address to listen on", parseHost, "127.0.0.1")
    .option("--port <number>", `the port (default: $PORT, or ${DEFAULT_PORT})`);
}

/** Node would take an empty one, as an unset variable leaves it, for every address. */
function parseHost(host: string): string {
  if (host.trim()) return host;
  throw new FloeError("bad_input", "--host is empty. Name an address.");
}

export function portFrom(flag?: string): number {
  if (flag === undefined) return parsePort(process.env.PORT);
  return parsePort(flag, "--port");
}

/** An http or https address, without a slash at the end. */
export function webAddress(given: string, flag: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash) {
    const problem = `${flag} must be an address like https://floe.example.com, not "${given}".`;
    throw new FloeError("bad_input", problem);
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

/** Resolves at the first Ctrl+C or its like. A second one ends the process at once. */
export function stopRequested(): Promise<void> {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  return new Promise((resolve) => {
    function stop(): void {
      for (const signal of signals) process.off(signal, stop);
      resolve();
    }
    for (const signal of signals) process.on(signal, stop);
  });
}
