import { expose } from "comlink";
import { expect, onTestFinished, test, vi } from "vitest";
import { RemoteClient } from "./remote-client.ts";

/** An engine that answers every query with its epoch. */
function welcomeFrom(epoch: number) {
  const channel = crypto.randomUUID();
  expose({ query: () => ({ ok: true, value: epoch }) }, new BroadcastChannel(channel));
  return { channel, epoch };
}

test("a tab does not go back to a replaced engine, unless epochs are counted afresh", async () => {
  vi.stubGlobal(
    "BroadcastChannel",
    class extends BroadcastChannel {
      constructor(name: string) {
        super(name);
        onTestFinished(() => this.close());
      }
    },
  );
  onTestFinished(() => void vi.unstubAllGlobals());
  const client = new RemoteClient();
  const answering = async () => (await client.query("session.list", {})).value;

  client.attach(welcomeFrom(8));
  client.attach(welcomeFrom(7));
  expect(await answering()).toBe(8);
  client.forgetEpoch();
  client.attach(welcomeFrom(1));
  expect(await answering()).toBe(1);
});
