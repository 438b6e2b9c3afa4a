import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../../../worker/protocol/client/index.ts";
import { unwrap } from "../../../worker/protocol/failure.ts";

const PATIENCE_MS = 100_000;

export type Engine = ReturnType<typeof drive>;

/** A client whose failures throw. A topic is read as a query is: `latest` gives its present state. */
export function drive(client: Client, latest = firstEventOf(client)) {
  const query = async (name, input = {}) => unwrap(await client.query(name, input));
  return {
    query,
    latest,
    submit: async (name, input = {}) => unwrap(await client.submit(name, input)),
    idle: (sessionId: string) =>
      until("the task's end", async () => !(await query("session.get", { sessionId })).task),
  };
}

function firstEventOf(client: Client) {
  return async (name, key = {}) => {
    let stop: () => void;
    const event = await new Promise(
      (resolve) => (stop = client.subscribe({ name, ...key }, resolve)),
    );
    stop();
    return event;
  };
}

/** Vitest's own is out of reach for the script that saves a set. */
export async function until<Value>(what: string, check: () => Value | Promise<Value>) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(10)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Waited in vain for ${what}.`);
}
