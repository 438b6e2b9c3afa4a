// The private socket of a data root, which carries the client protocol as JSON lines.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { connect, createServer, type Socket } from "node:net";
import { basename, dirname, join } from "node:path";
import {
  encode,
  MAX_WIRE_LENGTH,
  type Send,
  tooLong,
  type WireEnd,
} from "../../../worker/protocol/client/wire/messages.ts";
import { serveClient } from "../../../worker/protocol/client/wire/serve.ts";
import { toFailure } from "../../../worker/protocol/failure.ts";
import { housekeepingPath } from "../data-root.ts";
import { onDisk } from "../disk-error.ts";
import type { Resident } from "./engine.ts";

/** macOS allows a socket's path 104 bytes, and Linux 108. */
const MAX_PATH_BYTES = 100;
const MAX_CONNECTIONS = 256;

export function socketPath(root: string): string {
  return housekeepingPath(root, "socket", "engine.sock");
}

/** Whoever calls it holds the data root, so a socket that is there already is a dead holder's. */
export async function listen(
  root: string,
  resident: Resident,
): Promise<{ close(): Promise<void> }> {
  const path = socketPath(root);
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    const visit = resident.visit();
    sockets.add(socket);
    carry(socket, (send) => serveClient(visit.client, send));
    socket.on("close", () => {
      sockets.delete(socket);
      void visit.end();
    });
  });
  server.maxConnections = MAX_CONNECTIONS;

  await onDisk(path, async () => {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await chmod(dirname(path), 0o700);
    await rm(path, { force: true });
    await byShortPath(path, (short) => once(server.listen(short), "listening"));
    await chmod(path, 0o600);
  });
  return {
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      await rm(path, { force: true });
    },
  };
}

/** Gives nothing if no process listens. */
export async function dial(root: string): Promise<Socket | undefined> {
  const path = socketPath(root);
  if (!existsSync(path)) return undefined;
  return byShortPath(path, async (short) => {
    const socket = connect(short);
    await once(socket, "connect");
    return socket;
  }).catch(() => undefined);
}

/** Joins a socket to one end of the protocol, a message to a line. */
export function carry(socket: Socket, open: (send: Send) => WireEnd): void {
  const wire = open((text) => new Promise((resolve) => socket.write(`${text}\n`, resolve)));
  let line = "";
  socket.setEncoding("utf8").on("data", (text: string) => {
    if (socket.writableEnded) return;
    const pieces = text.split("\n");
    const rest = pieces.pop() ?? "";
    for (const piece of pieces) {
      const whole = line + piece;
      line = "";
      if (/\S/.test(whole)) wire.receive(whole);
    }
    line += rest;
    if (line.length <= MAX_WIRE_LENGTH) return;
    line = "";
    const refusal = encode({ type: "error", error: toFailure(tooLong()) });
    socket.end(`${refusal}\n`, () => socket.destroy());
  });
  socket.on("error", () => {}).on("close", () => wire.end());
}

/** A path that is too long is reached through a link in a private folder. */
async function byShortPath<Value>(
  path: string,
  use: (short: string) => Promise<Value>,
): Promise<Value> {
  if (Buffer.byteLength(path) <= MAX_PATH_BYTES) return use(path);
  const folder = await mkdtemp("/tmp/floe-");
  try {
    await symlink(dirname(path), join(folder, "to"));
    return await use(join(folder, "to", basename(path)));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
