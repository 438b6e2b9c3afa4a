import { concat } from "../../../relay/link/bytes.ts";
import { LinkError } from "../../../relay/link/error.ts";
import type { Link, LinkStatus } from "../../../relay/link/guest.ts";
import type { CallOptions, Peer } from "../../../relay/link/peer.ts";
import { Pulse } from "../../../relay/link/pulse.ts";
import type { LinkPorts } from "../../ports.ts";
import { attempt, FloeError, toFailure } from "../../protocol/failure.ts";
import {
  RUNNER_METHODS,
  RUNNER_PROTOCOL_VERSION,
  type RunnerInput,
  type RunnerMethod,
  type RunnerOutput,
} from "../../protocol/runner.ts";
import type { RunnerRecord } from "./register.ts";

/** How long a person's request waits for a runner that is away. It outlasts a dropped connection. */
export const BRIEF_WAIT_MS = 3000;
const PROBE_MS = 5000;

export type Callee = Pick<Peer, "call" | "close">;

export interface Asking extends CallOptions {
  /** Ends the wait for a runner that is away. Without it, the wait is brief. */
  patience?: AbortSignal;
}

/** One call on one connection, checked against the method's schema. */
export async function ask<Name extends RunnerMethod>(
  peer: Callee,
  method: Name,
  input: RunnerInput<Name>,
  options?: CallOptions,
): Promise<RunnerOutput<Name>> {
  const answer = RUNNER_METHODS[method].output.safeParse(await peer.call(method, input, options));
  if (answer.success) return answer.data as RunnerOutput<Name>;
  throw new FloeError("runner_version", `The runner's answer to ${method} cannot be read.`);
}

export function asFloeError(thrown: unknown): unknown {
  return thrown instanceof LinkError ? new FloeError(thrown.code, thrown.message) : thrown;
}

/** The link to one paired runner. A call is repeated on each new connection until it is answered. */
export class Connection {
  status: LinkStatus = { state: "connecting" };
  readonly changed = new Pulse();

  #closed = new AbortController();
  #link?: Promise<Link>;

  constructor(
    public record: RunnerRecord,
    /** Called when the status or the record has changed. */
    private readonly onChange: () => void,
  ) {}

  /** Whether it may yet come back. */
  get isAway(): boolean {
    return this.status.state === "connecting" || this.status.state === "offline";
  }

  /** Aborts once the runner is unpaired. */
  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  open(ports: LinkPorts, deviceKey: Promise<Uint8Array>): void {
    this.#closed.abort();
    this.#closed = new AbortController();
    const { closed: signal, record } = this;
    const onStatus = (status: LinkStatus): void => {
      if (!signal.aborted) this.#setStatus(status);
    };
    onStatus({ state: "connecting" });
    // The cryptography is large, and most people never pair.
    this.#link = Promise.all([import("../../../relay/link/guest.ts"), deviceKey]).then(
      ([{ Link }, secretKey]) =>
        new Link({ ...ports, ...record, hostKey: record.key, secretKey, signal, onStatus }),
    );
    this.#link.catch((thrown: unknown) => onStatus({ state: "refused", ...toFailure(thrown) }));
  }

  close(): void {
    this.#closed.abort();
    this.#link = undefined;
    this.#setStatus({ state: "refused", ...toFailure(notPaired()) });
  }

  retry(): void {
    this.#link?.then((link) => link.retryNow(), ignore);
  }

  /** Drops a connection that does not answer, sooner than its heartbeats would. */
  probe(): void {
    const version = RUNNER_PROTOCOL_VERSION;
    this.persist(async (peer) => {
      const signal = AbortSignal.timeout(PROBE_MS);
      await peer
        .call("runner.describe", { version }, { signal })
        .catch(ignore)
        .finally(() => {
          if (signal.aborted) peer.close();
        });
    }).catch(ignore);
  }

  async persist<Value>(
    work: (peer: Callee) => Promise<Value>,
    patience?: AbortSignal,
  ): Promise<Value> {
    const link = await this.#link;
    if (!link) throw notPaired();
    patience ??= AbortSignal.timeout(BRIEF_WAIT_MS);
    try {
      return await link.persist(work, patience);
    } catch (thrown) {
      if (!patience.aborted || thrown !== patience.reason) throw asFloeError(thrown);
      const reason = "message" in this.status ? ` ${this.status.message}` : "";
      throw new FloeError("runner_unreachable", `${this.record.name} cannot be reached.${reason}`);
    }
  }

  call<Name extends RunnerMethod>(
    method: Name,
    input: RunnerInput<Name>,
    options: Asking = {},
  ): Promise<RunnerOutput<Name>> {
    return this.persist((peer) => ask(peer, method, input, options), options.patience);
  }

  download<Name extends RunnerMethod>(
    method: Name,
    input: RunnerInput<Name>,
    patience?: AbortSignal,
  ): Promise<Uint8Array> {
    return this.persist(async (peer) => {
      const chunks: Uint8Array[] = [];
      await ask(peer, method, input, { onData: (chunk) => chunks.push(chunk) });
      return concat(chunks);
    }, patience);
  }

  release(deleted: RunnerRecord["deleted"][number]): void {
    this.record.deleted = [...this.record.deleted, deleted];
    this.onChange();
    if (!this.isAway) this.catchUp().catch(ignore);
  }

  /** Asks what the runner now shares, and tells it of the sessions that were deleted meanwhile. */
  async catchUp(patience = this.closed): Promise<void> {
    const version = RUNNER_PROTOCOL_VERSION;
    this.record.description = await this.call("runner.describe", { version }, { patience });
    this.onChange();
    for (const deleted of this.record.deleted) {
      const told = await attempt(() => this.call("session.release", deleted, { patience }));
      if (!told.ok && patience.aborted) return;
      this.record.deleted = this.record.deleted.filter((other) => other !== deleted);
      this.onChange();
    }
  }

  #setStatus(status: LinkStatus): void {
    if (JSON.stringify(status) === JSON.stringify(this.status)) return;
    this.status = status;
    if (status.state === "online") {
      this.record.rights = status.rights;
      this.catchUp().catch((thrown: unknown) => this.#refuseIfOutdated(thrown));
    }
    this.changed.fire();
    this.onChange();
  }

  #refuseIfOutdated(thrown: unknown): void {
    const failure = toFailure(thrown);
    if (failure.code === "runner_version") this.#setStatus({ state: "refused", ...failure });
  }
}

export function notPaired(): FloeError {
  return new FloeError("unpaired", "This runner is not paired here. Pair it again under Devices.");
}

function ignore(): void {}
