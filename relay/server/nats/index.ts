// Loaded on demand, so that a relay on one machine never pays for the NATS client.
import { credsAuthenticator } from "@nats-io/transport-node";
import type { Cluster, RoomEvents } from "../cluster.ts";
import type { End } from "../end.ts";
import type { Store } from "../mailbox/store.ts";
import { readAddresses } from "./address.ts";
import { Bus } from "./bus.ts";
import { Exchange } from "./exchange.ts";
import { JetStreamStore } from "./store.ts";

export interface NatsOptions {
  /** Any of the servers of one cluster. */
  addresses: string[];
  /** The contents of a `.creds` file. */
  credentials?: Uint8Array;
  /** Of streams that have to be created. */
  replicas?: number;
  report?: (news: string) => void;
}

/** What a relay needs to be one of many. It resolves, and goes on trying, if NATS is down. */
export async function joinNats(options: NatsOptions): Promise<{ cluster: Cluster; store: Store }> {
  const { credentials, replicas = 1, report = () => {} } = options;
  const authenticator = credentials && credsAuthenticator(credentials);
  const bus = new Bus({ ...readAddresses(options.addresses), authenticator }, report);
  const store = new JetStreamStore(bus, replicas);
  const cluster = new NatsCluster(bus, store);
  await bus.start();
  return { cluster, store };
}

class NatsCluster implements Cluster {
  onLost = (): void => {};
  #exchange?: Exchange;

  constructor(
    private readonly bus: Bus,
    store: JetStreamStore,
  ) {
    bus.onOpen = (connection) => {
      store.reset();
      this.#exchange = new Exchange(connection);
    };
    bus.onLost = () => {
      this.onLost();
      this.#exchange?.end();
    };
  }

  get problem(): string | undefined {
    return this.bus.problem;
  }

  get tunnels(): number {
    return this.#exchange?.tunnels.size ?? 0;
  }

  offer(room: string, events: RoomEvents): () => void {
    return this.#current.offer(room, events);
  }

  join(room: string): End {
    return this.#current.join(room);
  }

  watch(space: string, onChange: () => void): () => void {
    return this.#current.subscribe(`space.${space}`, onChange);
  }

  announce(space: string): void {
    this.#exchange?.publish(`space.${space}`);
  }

  close(): Promise<void> {
    return this.bus.close();
  }

  get #current(): Exchange {
    if (!this.#exchange) throw new Error("A client was admitted while NATS was away.");
    return this.#exchange;
  }
}
