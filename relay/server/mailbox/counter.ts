import { createHash, timingSafeEqual } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { WebSocket } from "ws";
import { RELAY_VERSION, ROOM_BYTES, TOKEN_BYTES } from "../../envelope.ts";
import { describe } from "../../link/error.ts";
import {
  type Letter,
  MAILBOX_VERSION,
  MailboxError,
  type Request,
} from "../../link/mailbox-wire.ts";
import { HOUR_MS, type Limits, rateLimit, SECOND_MS } from "../limits.ts";
import { dismiss } from "../room.ts";
import { type Answer, Caller } from "./caller.ts";
import type { Spaces } from "./spaces.ts";
import { StoreClosed } from "./store.ts";

interface Visitor {
  space: string;
  address: string;
  hasPass: boolean;
}

/** Where devices reach the mailbox: it checks who they are, answers them, and tells them of changes. */
export class Counter {
  readonly #callers = new Map<string, Set<Caller>>();
  readonly #mayStartSpace: (address: string) => boolean;
  readonly #mayAsk: (address: string) => boolean;

  constructor(
    private readonly spaces: Spaces,
    private readonly limits: Limits,
    private readonly options: { pass?: string; report?: (news: string) => void },
  ) {
    this.#mayStartSpace = rateLimit(limits.spacesPerHour, HOUR_MS);
    this.#mayAsk = rateLimit(limits.requestsPerSecond, SECOND_MS);
    spaces.onChange = (space) => this.#callers.get(space)?.forEach((caller) => caller.notify());
  }

  admit(socket: WebSocket, login: Uint8Array, address: string): void {
    if (login[0] !== RELAY_VERSION || login[1] !== MAILBOX_VERSION) {
      return dismiss(socket, "relay_version");
    }
    const token = login.subarray(2, 2 + TOKEN_BYTES);
    if (token.length < TOKEN_BYTES) return dismiss(socket, "malformed");
    const space = digest(token).toString("hex", 0, ROOM_BYTES);
    const callers = this.#callers.get(space) ?? new Set();
    if (callers.size >= this.limits.devicesPerSpace) return dismiss(socket, "space_crowded");

    const { pass } = this.options;
    const hasPass = !pass || timingSafeEqual(digest(pass), digest(login.subarray(2 + TOKEN_BYTES)));
    const caller = new Caller(socket, {
      ready: this.spaces.touch(space),
      answer: (request) => this.#answer({ space, address, hasPass }, request),
      onFault: (fault) => {
        this.options.report?.(`The mailbox failed: ${describe(fault).message}`);
        dismiss(socket, fault instanceof StoreClosed ? "no_mailbox" : "unavailable");
      },
    });
    this.#callers.set(space, callers.add(caller));
    socket.on("close", () => {
      callers.delete(caller);
      if (callers.size === 0) this.#callers.delete(space);
    });
  }

  async #answer(visitor: Visitor, request: Letter<Request>): Promise<Answer> {
    while (!this.#mayAsk(visitor.address)) await sleep(SECOND_MS / 4);
    try {
      return await this.#perform(visitor, request);
    } catch (error) {
      if (!(error instanceof MailboxError)) throw error;
      const { code, message } = error;
      if (code === "away" || code === "version") throw error;
      return { failure: { code, message } };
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
}

function digest(secret: Uint8Array | string): Buffer {
  return createHash("sha256").update(secret).digest();
}
