import { setTimeout as sleep } from "node:timers/promises";
import { ensureAgent, ensureProject } from "../../../worker/index.ts";
import type { Client } from "../../../worker/protocol/client/index.ts";
import { WireClient } from "../../../worker/protocol/client/wire/client.ts";
import { attempt, FloeError, toFailure } from "../../../worker/protocol/failure.ts";
import type { LocalEngine, Place } from "../engine.ts";
import { createDiskFiles } from "../files.ts";
import { submitAsCaller } from "./callers.ts";
import { carry, dial } from "./socket.ts";

/** A holder that is suspended still accepts connections. */
const PATIENCE_MS = 5000;
const LOST =
  "The Floe process that held the data root has ended. The session is saved: --resume goes on.";

/** The engine of the process that holds the data root, if one does and speaks this version. */
export async function attachToHolder(place: Place): Promise<LocalEngine | undefined> {
  const socket = await dial(place.root);
  if (!socket) return undefined;
  const wire = new WireClient();
  const lost = new AbortController();
  const failure = new FloeError("holder_lost", LOST);
  carry(socket, (send) => wire.connect(send));
  socket.on("close", () => {
    lost.abort(failure);
    wire.failCalls(toFailure(failure));
  });

  const whileThere = <Value>(call: Promise<Value>): Promise<Value> => {
    if (lost.signal.aborted) wire.failCalls(toFailure(failure));
    return call;
  };
  const client: Client = {
    submit: (name, input, id) => whileThere(wire.submit(name, input, id)),
    query: (name, input) => whileThere(wire.query(name, input)),
    subscribe: wire.subscribe,
  };
  const caller = { cwd: process.cwd(), env: process.env as Record<string, string> };
  const greeted = await Promise.race([
    attempt(() => submitAsCaller(client, "caller.introduce", caller)),
    sleep(PATIENCE_MS, undefined, { ref: false }),
  ]);
  if (!greeted?.ok) return void socket.destroy();

  // As an engine of its own would, and with as little fuss if it cannot.
  await attempt(async () => {
    await ensureProject(createDiskFiles(place.root), place.projectId);
    await ensureAgent(createDiskFiles(place.root), place);
  });
  return {
    client: forAgent(client, () => place),
    lost: lost.signal,
    async close() {
      await attempt(() => submitAsCaller(client, "caller.leave", {}));
      socket.destroy();
    },
  };
}

/** A client whose operations are about this agent and project, unless they name another. */
export function forAgent(client: Client, agentOf: () => Omit<Place, "root">): Client {
  function placed<Input extends object>(input: Input): Input {
    const { projectId, agentId } = agentOf();
    return { projectId, agentId, ...input };
  }
  return {
    submit: (name, input, id) => client.submit(name, placed(input), id),
    query: (name, input) => client.query(name, placed(input)),
    subscribe: (topic, listener) => client.subscribe(topic, listener),
  };
}
