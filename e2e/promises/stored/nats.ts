// A relay's mailbox on NATS, as streams and their messages, which any version of NATS takes.
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { relayAddress } from "../../../relay/link/invitation.ts";
import { Mailbox } from "../../../relay/link/mailbox.ts";
import { dialFromNode } from "../../../relay/server/dial.ts";
import { startRelay } from "../../../relay/server/listen.ts";
import { joinNats } from "../../../relay/server/nats/index.ts";
import { startNats } from "../../../relay/testing/nats-server.ts";
import { encodeText } from "../../../worker/state/text.ts";

// Old sets hold these, so they never change.
export const LOG = "log-of-the-laptop";
const TOKEN = new Uint8Array(32).fill(7);

export function saveStreams(): Promise<string> {
  return onNats([], async (mailbox, manager) => {
    // A log that is dropped and begun again is stored under another generation.
    await mailbox.append(LOG, 0, [encodeText("dropped")]);
    await mailbox.drop(LOG);
    await mailbox.append(LOG, 0, ["ebb", ""].map(encodeText));
    await mailbox.append(LOG, 2, [encodeText("flood")]);
    const streams = [];
    for await (const { config, state } of manager.streams.list()) {
      const messages = [];
      for (let seq = state.first_seq; seq <= state.last_seq; seq++) {
        const message = await manager.streams.getMessage(config.name, { seq });
        if (message) messages.push([message.subject, Buffer.from(message.data).toString("base64")]);
      }
      const { name, subjects, storage, max_msgs_per_subject, allow_direct } = config;
      streams.push({ name, subjects, storage, max_msgs_per_subject, allow_direct, messages });
    }
    return `${JSON.stringify(streams, undefined, 2)}\n`;
  });
}

/** Runs a relay on a new NATS that holds these streams. However old they are, they have not expired. */
export async function onNats<Value>(streams, work: (mailbox: Mailbox, manager) => Promise<Value>) {
  const nats = await startNats();
  const endings: (() => unknown)[] = [nats.close];
  try {
    const connection = await connect({ servers: nats.url });
    endings.push(() => connection.close());
    const manager = await jetstreamManager(connection);
    for (const { messages, ...config } of streams) {
      await manager.streams.add(config);
      for (const [subject, data] of messages) {
        await jetstream(connection).publish(subject, Buffer.from(data, "base64"));
      }
    }
    const cluster = await joinNats({ addresses: [nats.url] });
    const relay = await startRelay({ port: 0, ...cluster, limits: { retentionMs: Infinity } });
    const closing = new AbortController();
    endings.push(relay.close, () => closing.abort());
    const place = { dial: dialFromNode, relay: relayAddress(relay.url), token: TOKEN };
    return await work(new Mailbox({ ...place, signal: closing.signal }), manager);
  } finally {
    for (const end of endings.reverse()) await end();
  }
}
