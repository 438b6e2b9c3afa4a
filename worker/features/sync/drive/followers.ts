// The open subscriptions to sessions' topics. Each is fed from wherever its session now is.
import type { Peer } from "../../../../relay/link/peer.ts";
import type { FeatureHost } from "../../../feature.ts";
import type { SessionEvent, Topic } from "../../../protocol/client/index.ts";
import { Watch } from "./watch.ts";
import { listen } from "./wire.ts";

type Listener = (event: never) => void;

interface Follower {
  sessionId: string;
  watch?: Watch;
  /** Turns to where the session now is. */
  aim(): void;
  close(): void;
}

export class Followers {
  readonly #all = new Set<Follower>();

  constructor(
    private readonly host: FeatureHost,
    /** The connection to a session's home, if that is another device and would answer. */
    private readonly peerOf: (sessionId: string) => Peer | undefined,
  ) {}

  subscribe(sessionId: string, topic: Topic, listener: (event: unknown) => void): () => void {
    const follower =
      topic.name === "session"
        ? this.#watch(topic, listener)
        : this.#follow(sessionId, topic, listener);
    this.#all.add(follower);
    follower.aim();
    return () => {
      this.#all.delete(follower);
      follower.close();
    };
  }

  /** Called when a session, or without one any link, has changed. */
  reconsider(sessionId?: string): void {
    for (const follower of this.#all) {
      if (sessionId === undefined || follower.sessionId === sessionId) follower.aim();
    }
  }

  /** How many of a session's records a subscriber has been given. */
  seenOf(sessionId: string): number {
    const own = [...this.#all].filter((follower) => follower.sessionId === sessionId);
    return Math.max(0, ...own.map(({ watch }) => watch?.next ?? 0));
  }

  #watch(topic: Topic & { name: "session" }, listener: (event: SessionEvent) => void): Follower {
    const { sessions, routing } = this.host;
    const { sessionId } = topic;
    const watch = new Watch(topic.from, listener);
    const rest = (): typeof topic => ({ ...topic, from: watch.next });
    const aim = (): void => {
      const peer = this.peerOf(sessionId);
      watch.feed("copy", sessions.find(sessionId), (take) => routing.local.subscribe(rest(), take));
      watch.feed("home", peer, (take) =>
        subscribeAt(peer, rest, (event: SessionEvent) => {
          take(event);
          // What was watched is then in the copy, for a fork. The mailbox makes good any failure.
          if (event.type !== "records" || event.unsaved) return;
          sessions.homes.receive(sessionId, event).catch(() => {});
        }),
      );
    };
    return { sessionId, watch, aim, close: () => watch.close() };
  }

  /** Any other topic begins with its whole state, so it has one source at a time. */
  #follow(sessionId: string, topic: Topic, listener: (event: unknown) => void): Follower {
    let open: { peer?: Peer; close(): void } | undefined;
    const aim = (): void => {
      const peer = this.peerOf(sessionId);
      if (open && open.peer === peer) return;
      open?.close();
      const close = peer
        ? subscribeAt(peer, () => topic, listener)
        : this.host.routing.local.subscribe(topic, listener);
      open = { peer, close };
    };
    return { sessionId, aim, close: () => open?.close() };
  }
}

/** It lasts as long as the connection, whose loss its link reports. */
function subscribeAt(peer: Peer | undefined, topic: () => Topic, listener: Listener): () => void {
  const closed = new AbortController();
  async function keepListening(at: Peer): Promise<never> {
    for (;;) {
      const input = topic();
      await listen(
        at,
        { kind: "topic", name: input.name, input },
        listener as (event: unknown) => void,
        closed.signal,
      );
    }
  }
  if (peer) keepListening(peer).catch(() => {});
  return () => closed.abort();
}
