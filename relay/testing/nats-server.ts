// A real nats-server with JetStream, on loopback.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

/** Debian puts it in sbin, and `.ci/run` unpacks that package in the cache. */
export const NATS_SERVER = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"]
  .concat(".cache/nats/usr/sbin")
  .map((folder) => join(folder, "nats-server"))
  .find((path) => existsSync(path));

export const NO_NATS = "nats-server is not installed, so nothing is tried on NATS.";

export async function startNats(flags = ["--jetstream"]) {
  const folder = mkdtempSync(join(tmpdir(), "floe-nats-"));
  let child: ChildProcess;
  let exited: Promise<unknown>;
  let port = "-1";
  const nats = {
    get url() {
      return `nats://127.0.0.1:${port}`;
    },
    /** After `kill`, it comes back on the same port. */
    async start() {
      const args = ["--addr", "127.0.0.1", "--port", port, "--store_dir", folder, ...flags];
      child = spawn(NATS_SERVER, args, { stdio: ["ignore", "ignore", "pipe"] });
      exited = once(child, "exit");
      let log = "";
      await new Promise<void>((resolve, reject) => {
        child.stderr.on("data", (text) => (log += text).includes("Server is ready") && resolve());
        void exited.then(() => reject(new Error(`nats-server ended:\n${log}`)));
      });
      port = /client connections on 127\.0\.0\.1:(\d+)/.exec(log)[1];
    },
    async kill() {
      child.kill("SIGKILL");
      await exited;
    },
    wipe: () => rmSync(folder, { recursive: true, force: true }),
    async close() {
      await nats.kill();
      nats.wipe();
    },
  };
  await nats.start();
  return nats;
}
