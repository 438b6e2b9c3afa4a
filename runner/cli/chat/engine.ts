import { setTimeout as sleep } from "node:timers/promises";
import { LastingClient } from "../../../worker/protocol/client/lasting.ts";
import { attempt, type Failure } from "../../../worker/protocol/failure.ts";
import type { LocalEngine, Place } from "../../node/engine.ts";
import { attachToHolder } from "../../node/resident/attach.ts";
import { startResident } from "../../node/resident/engine.ts";

/** Time for a process that stands by to take the data root over. */
const SUCCESSOR_MS = 1000;

/** The holder's engine, or one of the chat's own. If the holder ends, the chat goes on. */
export class ChatEngine {
  readonly client = new LastingClient();
  /** Called once another engine has taken the lost one's place, or none could. */
  onMoved?: (failure?: Failure) => void;
  #current?: LocalEngine;
  #isClosed = false;

  /** A holder does not `confine`, so such a chat never attaches. */
  constructor(
    private readonly place: Place,
    readonly confine = false,
  ) {}

  get isAttached(): boolean {
    return this.#current?.lost !== undefined;
  }

  async open(): Promise<void> {
    const holder = this.confine ? undefined : await attachToHolder(this.place);
    const engine = (this.#current = holder ?? (await this.#startOwn()));
    this.client.moveTo(engine.client);
    engine.lost?.addEventListener("abort", () => void this.#replace());
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#current?.close();
  }

  async #replace(): Promise<void> {
    if (this.#isClosed) return;
    await sleep(SUCCESSOR_MS);
    const opened = await attempt(() => this.open());
    this.onMoved?.(opened.ok ? undefined : opened.error);
  }

  async #startOwn(): Promise<LocalEngine> {
    const resident = await startResident(this.place, {
      leavesOpenTasks: true,
      confine: this.confine,
    });
    const visit = resident.visit();
    return { client: visit.client, close: () => visit.end().then(() => resident.close()) };
  }
}
