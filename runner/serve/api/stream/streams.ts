import type { Clock } from "../../../../worker/index.ts";
import type { AppEvent } from "../../../../worker/protocol/client/index.ts";
import type { Engine } from "../engine.ts";
import { sessionCreated } from "../session-info.ts";
import { Channel } from "./channel.ts";
import { SessionStream } from "./session-stream.ts";

/** A reader that comes back within this time gets exactly the events that it missed. */
const LINGER_MS = 60_000;

interface Opened {
  stream: Promise<SessionStream>;
  users: number;
}

/** The user's channel, and one for each session that is being read. */
export class Streams {
  readonly user: Channel;
  readonly #opened = new Map<string, Opened>();

  constructor(
    private readonly engine: Engine,
    private readonly clock: Clock,
    private readonly closing: AbortSignal,
  ) {
    this.user = new Channel({ present: () => [{ type: "hello" }], underWay: () => [] }, clock);
    engine.listen((event, isNewSession) => this.#take(event, isNewSession));
    closing.addEventListener("abort", () => {
      this.user.end();
      for (const sessionId of this.#opened.keys()) this.#close(sessionId);
    });
  }

  /** The stream stays open until `done` aborts, and a little longer. */
  async of(sessionId: string, done: AbortSignal): Promise<SessionStream> {
    this.closing.throwIfAborted();
    done.throwIfAborted();
    const opened = this.#opened.get(sessionId) ?? this.#open(sessionId);
    opened.users++;
    done.addEventListener("abort", () => void this.#release(sessionId, opened));
    return opened.stream;
  }

  #open(sessionId: string): Opened {
    const opened = { stream: SessionStream.open(this.engine, this.clock, sessionId), users: 0 };
    this.#opened.set(sessionId, opened);
    opened.stream.catch(() => this.#opened.delete(sessionId));
    return opened;
  }

  async #release(sessionId: string, opened: Opened): Promise<void> {
    await this.clock.sleep(LINGER_MS, this.closing);
    if (--opened.users === 0 && this.#opened.get(sessionId) === opened) this.#close(sessionId);
  }

  #close(sessionId: string): void {
    this.#with(sessionId, (stream) => stream.close());
    this.#opened.delete(sessionId);
  }

  /** A stream that could not be opened has been reported to its readers. */
  #with(sessionId: string, use: (stream: SessionStream) => void): void {
    this.#opened.get(sessionId)?.stream.then(use, () => {});
  }

  #take(event: AppEvent, isNewSession: boolean): void {
    if (event.type === "session" && isNewSession) this.user.publish(sessionCreated(event.session));
    if (event.type === "session_deleted") this.#close(event.sessionId);
    if (event.type === "schedule_delivered") {
      const { isQueued, ...run } = event;
      this.user.publish({ ...run, type: isQueued ? "schedule_queued" : "schedule_fired" });
    }
    if (event.type !== "models_changed") return;
    for (const sessionId of this.#opened.keys()) {
      this.#with(sessionId, ({ channel }) => channel.publish({ type: "credentials_updated" }));
    }
  }
}
