// Where a runner and its devices meet.
import { z } from "zod";
import { relayAddress } from "../../../relay/link/invitation.ts";
import { HEALTH_PATH } from "../../../relay/server/relay.ts";
import { FloeError, toFailure } from "../../../worker/protocol/failure.ts";
import { isLoopbackHost } from "../../serve/guard.ts";
import { defaultMailboxFolder } from "../../serve/mailbox.ts";
import { type RunningServer, startServer } from "../../serve/server.ts";
import { portFrom, webAddress } from "../serving.ts";

const PROBE_MS = 3000;
const healthSchema = z.object({
  service: z.literal("floe-relay"),
  publicUrl: z.url().optional(),
});

export interface Route {
  /** The relay as the runner dials it. */
  dialled: string;
  /** The relay and the app as a device reaches them. */
  relay: string;
  app: string;
  /** Set if no local Floe was running, so that one had to be started. */
  server?: RunningServer;
}

export async function findRoute(flags: {
  relay?: string;
  app?: string;
  root?: string;
}): Promise<Route> {
  const app = flags.app === undefined ? undefined : webAddress(flags.app, "--app");
  if (flags.relay !== undefined) {
    const relay = namedRelay(flags.relay);
    return { dialled: relay, relay, app: app ?? new URL(relay.replace("ws", "http")).origin };
  }
  const port = portFrom();
  const running = port === 0 ? undefined : await probe(`http://127.0.0.1:${port}`);
  const mailboxFolder = defaultMailboxFolder(flags.root);
  const server = running ? undefined : await startServer({ port, appUrl: app, mailboxFolder });
  const local = `http://127.0.0.1:${server?.port ?? port}`;
  const shown = running?.publicUrl ?? local;
  return { dialled: relayAddress(local), relay: relayAddress(shown), app: app ?? shown, server };
}

/** The app needs HTTPS anywhere but on loopback, and a page on HTTPS can open only `wss`. */
export function reachesOtherDevices({ app, relay }: Pick<Route, "app" | "relay">): boolean {
  return [app, relay]
    .map((address) => new URL(address))
    .every(({ protocol, host }) => /^(https|wss):$/.test(protocol) && !isLoopbackHost(host));
}

function namedRelay(given: string): string {
  try {
    return relayAddress(given);
  } catch (thrown) {
    throw new FloeError("bad_input", `--relay: ${toFailure(thrown).message}`);
  }
}

function probe(origin: string): Promise<z.infer<typeof healthSchema> | undefined> {
  return fetch(origin + HEALTH_PATH, { signal: AbortSignal.timeout(PROBE_MS), redirect: "error" })
    .then(async (response) => healthSchema.parse(await response.json()))
    .catch(() => undefined);
}
