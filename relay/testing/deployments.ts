// The two ways to run relays, for suites that must hold on both.
import { afterAll, beforeAll, describe, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../../runner/node/testing/folder.ts";
import { randomBytes } from "../link/bytes.ts";
import { relayAddress } from "../link/invitation.ts";
import { Mailbox, type MailboxOptions } from "../link/mailbox.ts";
import { dialFromNode } from "../server/dial.ts";
import { startRelay } from "../server/listen.ts";
import { LevelStore } from "../server/mailbox/level-store.ts";
import { joinNats } from "../server/nats/index.ts";
import type { RelayOptions } from "../server/relay.ts";
import { NATS_SERVER, NO_NATS, startNats } from "./nats-server.ts";

export type TestRelay = Awaited<ReturnType<typeof runRelay>>;
/** Two ways in. With NATS they are two relays. Starting again in one test finds the same data. */
export type Deploy = (options?: RelayOptions) => Promise<[TestRelay, TestRelay]>;

/** Runs until the test ends. */
export async function runRelay(options: RelayOptions = {}) {
  const relay = await startRelay({ ...options, port: 0 });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= relay.close());
  onTestFinished(close);
  return {
    ...{ close, url: relay.url, address: relayAddress(relay.url), store: options.store },
    health: async () => (await fetch(`${relay.url}/health`)).json(),
    metrics: async () => (await fetch(`${relay.url}/metrics`)).text(),
  };
}

export async function runNatsRelay(address: string, options: RelayOptions = {}) {
  return runRelay({ ...options, ...(await joinNats({ ...options, addresses: [address] })) });
}

export function describeWithNats(name: string, suite: () => void) {
  if (NATS_SERVER) return describe(name, suite);
  console.warn(NO_NATS);
  test.skip(name);
}

export function onEachDeployment(suite: (deploy: Deploy) => void) {
  describe("one relay with the embedded store", () => {
    let folder: string | undefined;
    suite(async (options) => {
      folder ??= temporaryFolder();
      onTestFinished(() => (folder = undefined));
      const store = new LevelStore(folder);
      await store.open();
      const relay = await runRelay({ ...options, store });
      return [relay, relay];
    });
  });

  describeWithNats("two relays on NATS", () => {
    let nats: Awaited<ReturnType<typeof startNats>>;
    beforeAll(async () => void (nats = await startNats()));
    afterAll(() => nats.close());
    suite(async (options) => [
      await runNatsRelay(nats.url, options),
      await runNatsRelay(nats.url, options),
    ]);
  });
}

/** A client that lasts until the test ends, and notes what it is told. */
export function openMailbox(relay: { address: string }, options: Partial<MailboxOptions> = {}) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const { token = randomBytes(32) } = options;
  const heard = { changes: 0, states: [] as string[] };
  const mailbox = new Mailbox({
    ...{ dial: dialFromNode, relay: relay.address, signal: stop.signal, token },
    onChange: () => heard.changes++,
    onRelay: (problem) => heard.states.push(problem?.message ?? "connected"),
    ...options,
  });
  async function readAll(log: string) {
    const all: Uint8Array[] = [];
    for (let page; (page = await mailbox.read(log, all.length)).length > 0;) all.push(...page);
    return all;
  }
  return Object.assign(mailbox, { token, heard, readAll, close: () => stop.abort() });
}
