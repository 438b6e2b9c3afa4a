import {
  AuthorizationError,
  connect,
  type NatsConnection,
  type NodeConnectionOptions,
} from "@nats-io/transport-node";
import { Backoff } from "../../link/backoff.ts";
import { describe } from "../../link/error.ts";

/** Raised when relays of two versions could no longer understand each other. */
const CLUSTER_VERSION = 1;
export const SUBJECTS = `floe.${CLUSTER_VERSION}`;
export const ANSWER_MS = 5000;

/**
 * Keeps a connection to NATS. The client's own reconnection is off, since it would hide that
 * frames and notices were lost meanwhile.
 */
export class Bus {
  onOpen = (_connection: NatsConnection): void => {};
  onLost = (): void => {};
  #connection?: NatsConnection;
  #lastFailure = "NATS has not been reached yet.";
  #running?: Promise<void>;
  readonly #stop = new AbortController();

  constructor(
    private readonly options: NodeConnectionOptions,
    private readonly report: (news: string) => void,
  ) {}

  get connection(): NatsConnection | undefined {
    return this.#connection?.isClosed() ? undefined : this.#connection;
  }

  get problem(): string | undefined {
    return this.connection ? undefined : this.#lastFailure;
  }

  /** Resolves after the first try. It rejects only for credentials, which waiting will not mend. */
  async start(): Promise<void> {
    const failure = await this.#connect();
    if (failure instanceof AuthorizationError) throw new Error("NATS refused the credentials.");
    this.#running = this.#keepOpen();
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await this.connection?.close();
    await this.#running;
  }

  async #keepOpen(): Promise<void> {
    const { signal } = this.#stop;
    const backoff = new Backoff();
    for (;;) {
      if (this.#connection) {
        await this.#connection.closed();
        this.#connection = undefined;
        this.onLost();
        backoff.reset();
      }
      if (!signal.aborted) this.report(`${this.#lastFailure} Clients are turned away meanwhile.`);
      await backoff.wait(signal);
      if (signal.aborted) return;
      if (!(await this.#connect())) this.report("NATS is reachable again.");
    }
  }

  /** Gives what went wrong, if anything did. */
  async #connect(): Promise<unknown> {
    try {
      this.#connection = await connect({
        ...this.options,
        name: "floe-relay",
        reconnect: false,
        noEcho: true,
        noAsyncTraces: true,
        timeout: ANSWER_MS,
        pingInterval: ANSWER_MS,
      });
    } catch (failure) {
      this.#lastFailure = `NATS cannot be reached (${describe(failure).message}).`;
      return failure;
    }
    this.#lastFailure = "The connection to NATS was lost.";
    this.onOpen(this.#connection);
    if (this.#stop.signal.aborted) await this.#connection.close();
    return undefined;
  }
}
