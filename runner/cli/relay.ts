import { type Command, Option } from "commander";
import { readFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { MAX_PASS_BYTES } from "../../relay/link/mailbox-wire.ts";
import { DAY_MS, DEFAULT_LIMITS, type Limits, MIB } from "../../relay/server/limits.ts";
import { startRelay } from "../../relay/server/listen.ts";
import type { RelayOptions } from "../../relay/server/relay.ts";
import { FloeError, toFailure } from "../../worker/protocol/failure.ts";
import { absolutePath, dataRoot } from "../node/data-root.ts";
import { onDisk } from "../node/disk-error.ts";
import { defaultMailboxFolder, embeddedMailbox, reportToOperator } from "../serve/mailbox.ts";
import { listenFailure } from "../serve/port.ts";
import { portFrom, stopRequested, webAddress, withListenOptions } from "./serving.ts";
import { wordsFor } from "./words/index.ts";

/** JetStream's own limit. */
const MAX_REPLICAS = 5;

interface Flags {
  host: string;
  port?: string;
  origin?: string[];
  trustProxy?: boolean;
  data?: string;
  nats?: string[];
  natsCreds?: string;
  natsReplicas?: number;
  maxConnections: number;
  spaceMib: number;
  totalMib: number;
  retentionDays: number;
}

export function define(command: Command): void {
  const { connections, spaceBytes, totalBytes, retentionMs } = DEFAULT_LIMITS;
  const nats = new Option("--nats <url...>", "share rooms and the mailbox through NATS");
  withListenOptions(command)
    .option("--origin <url...>", "the only sites whose pages may connect (default: any)")
    .option("--trust-proxy", "take clients' addresses from the proxy's X-Forwarded-For")
    .option("--data <dir>", "the mailbox's folder (default: .floe/relay in the data root)")
    .addOption(nats.env("FLOE_NATS").conflicts("data"))
    .option("--nats-creds <file>", "a NATS credentials file")
    .addOption(count("--nats-replicas", "copies of a new mailbox (default: 1)", MAX_REPLICAS))
    .addOption(count("--max-connections", "the most clients at once").default(connections))
    .addOption(count("--space-mib", "the most that one space holds").default(spaceBytes / MIB))
    .addOption(count("--total-mib", "the most that all spaces hold").default(totalBytes / MIB))
    .addOption(count("--retention-days", "keep an unused space for").default(retentionMs / DAY_MS))
    .addHelpText("after", "\nWith FLOE_RELAY_PASS set, starting a space takes that pass.")
    .action(serve);
}

async function serve(flags: Flags): Promise<void> {
  const { host, trustProxy } = flags;
  const port = portFrom(flags.port);
  const origins = flags.origin?.map((url) => new URL(webAddress(url, "--origin")).origin);
  const allows = ({ headers: { origin } }: IncomingMessage): boolean =>
    !origins || origin === undefined || origins.includes(origin);
  const pass = process.env.FLOE_RELAY_PASS?.trim();
  if (Buffer.byteLength(pass ?? "") > MAX_PASS_BYTES) {
    throw new FloeError("bad_input", `FLOE_RELAY_PASS holds at most ${MAX_PASS_BYTES} bytes.`);
  }
  const options = { host, port, trustProxy, allows, pass, limits: limitsFrom(flags) };
  const backing = await backingFrom(flags);
  const { relay: words } = await wordsFor(dataRoot());
  const stopped = stopRequested();
  const relay = await startRelay({ ...options, ...backing }).catch((cause: unknown) => {
    throw listenFailure(cause, host, port);
  });
  console.log(words.running(relay.url));
  await stopped;
  await relay.close();
}

async function backingFrom(flags: Flags): Promise<RelayOptions> {
  const { data, natsCreds, natsReplicas: replicas } = flags;
  if (!flags.nats) {
    if (natsCreds !== undefined || replicas !== undefined) {
      throw new FloeError("bad_input", "--nats-creds and --nats-replicas need --nats.");
    }
    const mailbox = embeddedMailbox(data ? absolutePath(data) : defaultMailboxFolder());
    await mailbox.open();
    return mailbox;
  }
  const addresses = flags.nats.flatMap((list) => list.split(","));
  const credentials = natsCreds
    ? await onDisk(natsCreds, () => readFile(absolutePath(natsCreds)))
    : undefined;
  const report = reportToOperator();
  const { joinNats } = await import("../../relay/server/nats/index.ts");
  try {
    return { ...(await joinNats({ addresses, credentials, replicas, report })), report };
  } catch (thrown) {
    throw new FloeError("bad_input", `--nats: ${toFailure(thrown).message}`);
  }
}

function limitsFrom(flags: Flags): Partial<Limits> {
  return {
    connections: flags.maxConnections,
    spaceBytes: flags.spaceMib * MIB,
    totalBytes: flags.totalMib * MIB,
    retentionMs: flags.retentionDays * DAY_MS,
  };
}

function count(flag: string, description: string, most = 1e9): Option {
  return new Option(`${flag} <number>`, description).argParser((text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    const problem = `${flag} must be a whole number from 1 to ${most}, not ${JSON.stringify(text)}.`;
    throw new FloeError("bad_input", problem);
  });
}
