import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../../../worker/protocol/client/index.ts";
import { WireClient } from "../../../worker/protocol/client/wire/client.ts";
import { attempt, type Failure, FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import { ensureDataRoot } from "../data-root.ts";
import { placeOf } from "../engine.ts";
import { takeLock } from "../lock.ts";
import { type ResidentOptions, startResident } from "./engine.ts";
import { carry, dial, listen } from "./socket.ts";

const LOCK = "The data root";
const RETRY_MS = 100;
/** How long a holder may take from its lock to its socket, since it first reads every trace. */
const START_MS = 60_000;

export interface SharedRoot {
  client: Client;
  close(): Promise<void>;
}

type Leave = () => Promise<void> | void;

/**
 * Holds a data root: its engine takes up open tasks, fires schedules and serves the socket. If
 * another process holds it, this one attaches, and takes over when that ends.
 */
export async function shareRoot(root: string, options: ResidentOptions = {}): Promise<SharedRoot> {
  const client = new WireClient();
  const closing = new AbortController();

  async function hold(): Promise<Leave> {
    const lock = await takeLock(root, LOCK);
    const steps: Leave[] = [() => lock.release()];
    const leave = async (): Promise<void> => {
      for (const step of steps.toReversed()) await step();
    };
    try {
      const resident = await startResident(placeOf({ root }), options);
      steps.push(() => resident.close());
      const socket = await listen(root, resident);
      steps.push(() => socket.close());
      client.moveTo(resident.visit().client);
      return leave;
    } catch (thrown) {
      await leave();
      throw thrown;
    }
  }

  async function attach(): Promise<Leave | undefined> {
    const socket = await dial(root);
    if (!socket) return undefined;
    let problem: Failure | undefined;
    carry(socket, (send) => client.connect(send, { onError: (error) => (problem = error) }));
    const closed = once(socket, "close").catch(() => {});
    await Promise.race([client.query("project.list", {}), closed]);
    if (problem?.code === "version") {
      socket.destroy();
      throw new FloeError(problem.code, problem.message);
    }
    void closed.then(() => (entered = takeOver()));
    return () => void socket.destroy();
  }

  async function enter(): Promise<Leave | undefined> {
    const end = Date.now() + START_MS;
    while (!closing.signal.aborted) {
      const attached = await attach();
      if (attached) return attached;
      const held = await attempt(hold);
      if (held.ok || held.error.code !== "busy" || Date.now() > end) return unwrap(held);
      await sleep(RETRY_MS);
    }
    return undefined;
  }

  async function takeOver(): Promise<Leave | undefined> {
    for (;;) {
      const result = await attempt(enter);
      if (result.ok) return result.value;
      client.failCalls(result.error);
      await sleep(10 * RETRY_MS);
    }
  }

  await ensureDataRoot(root);
  let entered = enter();
  await entered;
  return {
    client,
    async close() {
      closing.abort();
      client.failCalls({ code: "closed", message: "Floe is shutting down." });
      await (
        await entered
      )?.();
    },
  };
}
