import type { Files, Ground } from "../../ports.ts";
import { isWithin, nameOf } from "../../protocol/paths.ts";
import { Checkout } from "./checkout.ts";
import type { Connection } from "./connection.ts";

/**
 * A session's agent folder and scratchpad on a runner. A conversation and its subagents share one
 * checkout, except that a subagent of another agent has one more for that agent's folder.
 */
export class CheckedOutGround {
  readonly #agent: Checkout;
  readonly #scratchpad: Checkout;
  readonly #all: Checkout[];

  constructor(connection: Connection, root: Files, ground: Ground) {
    const { guest } = ground;
    const open = (session: string, folders?: string[]): Checkout =>
      new Checkout(connection, session, root, ground, folders);
    this.#scratchpad = open(nameOf(ground.scratchpad), guest ? ["scratchpad"] : undefined);
    this.#agent = guest ? open(guest, ["agent"]) : this.#scratchpad;
    this.#all = [...new Set([this.#agent, this.#scratchpad])];
  }

  get folders(): Pick<Ground, "agentState" | "scratchpad"> {
    return {
      agentState: `${this.#agent.path}/agent`,
      scratchpad: `${this.#scratchpad.path}/scratchpad`,
    };
  }

  holds(path: string): boolean {
    return this.#all.some((checkout) => isWithin(path, checkout.path));
  }

  async sync(patience?: AbortSignal): Promise<void> {
    for (const checkout of this.#all) await checkout.sync(patience);
  }

  /** Ends all syncing. Says whether there was any to end. */
  release(): boolean {
    if (this.#agent.isReleased) return false;
    for (const checkout of this.#all) checkout.isReleased = true;
    return true;
  }
}
