import { execFileSync } from "node:child_process";
import { constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

interface Pipe {
  reader: number;
  writer: number;
}

/** Making pipes takes a process, which costs as much as a short command does. */
const FIRST_BATCH = 16;
const LARGEST_BATCH = 128;
let batch = FIRST_BATCH;

/** No child inherits them, since Node opens every file close-on-exec. */
const spare: Pipe[] = [];

/**
 * Real pipes for a command's stdout and stderr. Node's own are sockets, and on Linux
 * `echo x > /dev/stderr` fails on a socket. They still serve where this gives nothing.
 */
export function takePipes(): Pipe[] | undefined {
  if (spare.length < 2) makePipes();
  return spare.length < 2 ? undefined : spare.splice(0, 2);
}

function makePipes(): void {
  let folder: string | undefined;
  try {
    const made = (folder = mkdtempSync(join(tmpdir(), "floe-")));
    const paths = Array.from({ length: batch }, (_, index) => join(made, String(index)));
    batch = Math.min(2 * batch, LARGEST_BATCH);
    execFileSync("mkfifo", paths, { stdio: "ignore" });
    for (const path of paths) {
      const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      spare.push({ reader, writer: openSync(path, constants.O_WRONLY) });
    }
  } catch {
    // The caller falls back on Node's own.
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
