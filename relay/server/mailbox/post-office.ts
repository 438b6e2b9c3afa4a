import { setTimeout as sleep } from "node:timers/promises";
import { RELAY_VERSION, TOKEN_BYTES } from "../../envelope.ts";
import { describe } from "../../link/error.ts";
import {
  type Letter,
  MAILBOX_VERSION,
  MailboxError,
  type Request,
} from "../../link/mailbox-wire.ts";
import type { Cluster } from "../cluster.ts";
import { dismiss, type End } from "../end.ts";
import { HOUR_MS, type Limits, MINUTE_MS, rateLimit, SECOND_MS } from "../limits.ts";
import type { Metrics } from "../metrics.ts";
import { newsOfMailbox } from "../news.ts";
import { isSecret, nameOf } from "../token.ts";
import { type Answer, Caller } from "./caller.ts";
import type { Spaces } from "./spaces.ts";
import { StoreClosed } from "./store.ts";

interface Options {
  limits: Limits;
  metrics: Metrics;
  cluster?: Cluster;
  pass?: string;
  report?: (news: string) => void;
}

interface Visitor {
  space: string;
  address: string;
  hasPass: boolean;
}

/** Where devices reach the mailbox: it checks who they are, answers them, and tells them of changes. */
export class PostOffice {
  readonly #present = new Map<string, { callers: Set<Caller>; unwatch?: () => void }>();
  readonly #mayStartSpace: (address: string) => boolean;
  readonly #mayAsk: (address: string) => boolean;
  readonly #chores: NodeJS.Timeout[];

  constructor(
    private readonly spaces: Spaces,
    private readonly options: Options,
  ) {
    const { limits, cluster } = options;
    this.#mayStartSpace = rateLimit(limits.spacesPerHour, HOUR_MS);
    this.#mayAsk = rateLimit(limits.requestsPerSecond, SECOND_MS);
    spaces.onChange = (space) => {
      this.#notify(space);
      cluster?.announce(space);
    };
    this.#chores = [
      this.#every(MINUTE_MS, () => spaces.measure()),
      this.#every(Math.min(HOUR_MS, limits.retentionMs / 4), () => this.#sweep()),
    ];
  }

  admit(socket: End, login: Uint8Array, address: string): void {
    if (login[0] !== RELAY_VERSION || login[1] !== MAILBOX_VERSION) {
      return dismiss(socket, "relay_version");
    }
    const token = login.subarray(2, 2 + TOKEN_BYTES);
    if (token.length < TOKEN_BYTES) return dismiss(socket, "malformed");
    const { limits, cluster, pass } = this.options;
    const space = nameOf(token);
    const present = this.#present.get(space) ?? {
      callers: new Set(),
      unwatch: cluster?.watch(space, () => this.#notify(space)),
    };
    if (present.callers.size >= limits.devicesPerSpace) return dismiss(socket, "space_crowded");

    const hasPass = !pass || isSecret(login.subarray(2 + TOKEN_BYTES), pass);
    const caller = new Caller(socket, {
      ready: this.spaces.touch(space),
      answer: (request) => this.#answer({ space, address, hasPass }, request),
      onFault: (fault) => {
        this.#report(fault);
        dismiss(socket, fault instanceof StoreClosed ? "no_mailbox" : "unavailable");
      },
    });
    present.callers.add(caller);
    this.#present.set(space, present);
    socket.on("close", () => {
      present.callers.delete(caller);
      if (present.callers.size > 0) return;
      present.unwatch?.();
      this.#present.delete(space);
    });
  }

  close(): Promise<void> {
    this.#chores.forEach(clearInterval);
    return this.spaces.close();
  }

  #notify(space: string): void {
    this.#present.get(space)?.callers.forEach((caller) => caller.notify());
  }

  async #answer(visitor: Visitor, request: Letter<Request>): Promise<Answer> {
    while (!this.#mayAsk(visitor.address)) await sleep(SECOND_MS / 4);
    const { metrics } = this.options;
    const [{ op }, start] = [request.body, performance.now()];
    let outcome = "done";
    try {
      return await this.#perform(visitor, request);
    } catch (error) {
      const code = (outcome = error instanceof MailboxError ? error.code : "away");
      if (code === "away" || code === "version") throw error;
      return { failure: { code, message: describe(error).message } };
    } finally {
      const seconds = (performance.now() - start) / SECOND_MS;
      metrics.add("floe_mailbox_requests_total", { op, outcome });
      metrics.add("floe_mailbox_request_seconds_total", { op }, seconds);
    }
  }

  async #perform(visitor: Visitor, { body, entries }: Letter<Request>): Promise<Answer> {
    const { space } = visitor;
    switch (body.op) {
      case "heads":
        return { heads: await this.spaces.heads(space) };
      case "read":
        return { entries: await this.spaces.read(space, body.log, body.from) };
      case "append":
        await this.spaces.append(space, { ...body, entries, onNewSpace: () => this.#vet(visitor) });
        return {};
      case "drop":
        await this.spaces.drop(space, body.log);
        return {};
    }
  }

  #vet({ hasPass, address }: Visitor): void {
    if (!hasPass) {
      throw new MailboxError("refused", "This relay needs its operator's pass to start a space.");
    }
    if (!this.#mayStartSpace(address)) {
      throw new MailboxError("refused", "This address has started too many spaces. Wait an hour.");
    }
  }

  /** A device that stays connected is using its space. */
  async #sweep(): Promise<void> {
    for (const space of [...this.#present.keys()]) await this.spaces.touch(space);
    await this.spaces.expire();
  }

  #every(intervalMs: number, chore: () => Promise<void>): NodeJS.Timeout {
    const run = (): void => {
      if (!this.options.cluster?.problem) chore().catch((fault: unknown) => this.#report(fault));
    };
    run();
    return setInterval(run, intervalMs).unref();
  }

  #report(fault: unknown): void {
    this.options.report?.(newsOfMailbox(fault));
  }
}
