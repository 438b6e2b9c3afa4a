import { expect, onTestFinished, test, vi } from "vitest";
import { randomBytes } from "../link/bytes.ts";
import { Mailbox } from "../link/mailbox.ts";
import { type MailboxFault, SimulatedRelay } from "./simulated-relay.ts";

const LOG = "log-of-the-laptop";
const ENTRIES = Array.from({ length: 20 }, (_, number) => Uint8Array.of(number, 1, 2));

async function setUp() {
  const relay = new SimulatedRelay(7);
  const stop = new AbortController();
  onTestFinished(() => (stop.abort(), relay.close()));
  const options = { dial: relay.dial("laptop"), relay: relay.url, signal: stop.signal };
  const mailbox = new Mailbox({ ...options, token: randomBytes(32) });
  await mailbox.append(LOG, 0, ENTRIES);
  return { relay, mailbox };
}

test.each<MailboxFault>(["repeat", "reorder", "alter", "replay", "withhold", "drop"])(
  "%s spoils a read, and leaves what is stored sound",
  async (fault) => {
    const { relay, mailbox } = await setUp();
    relay.odds = { [fault]: 1 };
    expect(await mailbox.read(LOG, 0).catch(String)).not.toEqual(ENTRIES);
    relay.heal();
    expect(await vi.waitFor(() => mailbox.read(LOG, 0), 60_000)).toEqual(ENTRIES);
  },
);

test("a device is away while offline, and finds a wiped relay empty", async () => {
  const { relay, mailbox } = await setUp();
  relay.setOnline("laptop", false);
  await expect(mailbox.heads()).rejects.toMatchObject({ code: "away" });
  await relay.wipe();
  relay.setOnline("laptop", true);
  expect((await vi.waitFor(() => mailbox.heads(), 60_000)).logs).toEqual([]);
});
