// The end that dials a host: once to pair, and then for as long as it stays paired.
import { Kind, seal } from "../envelope.ts";
import { Backoff } from "./backoff.ts";
import { concat, fromText } from "./bytes.ts";
import { describe, Disconnected, LinkError } from "./error.ts";
import type { Invitation } from "./invitation.ts";
import { Handshake, publicKeyOf } from "./noise.ts";
import { type Handler, Peer } from "./peer.ts";
import { Pulse } from "./pulse.ts";
import { type Dial, logIn } from "./socket.ts";
import {
  type Grant,
  grantSchema,
  HELLO,
  LINK_VERSION,
  PAIR,
  type Right,
  welcomeSchema,
} from "./terms.ts";

const HANDSHAKE_MS = 15_000;

export interface GuestOptions {
  dial: Dial;
  relay: string;
  room: string;
  secretKey: Uint8Array;
  /** Ends the connection too. */
  signal?: AbortSignal;
  /** Answers the host's calls. */
  handle?: Handler;
}

const answerNothing: Handler = (method) => {
  throw new LinkError("unknown_method", `There is no method "${method}".`);
};

function meet(options: GuestOptions, handshake: Handshake): Promise<{ peer: Peer; code: string }> {
  return new Promise((resolve, reject) => {
    let peer: Peer | undefined;
    const opening = concat([Uint8Array.of(LINK_VERSION), handshake.write()]);
    const send = (bytes: Uint8Array): void => socket.send(seal(Kind.data, 0, bytes));
    const socket = logIn({
      ...options,
      kind: Kind.join,
      key: fromText(options.room),
      onEnvelope({ kind, payload }): void {
        if (peer) return peer.channel.receive(payload);
        if (kind === Kind.welcome) return send(opening);
        if (!handshake.accepts(payload)) return socket.close(new Disconnected("tampered"));
        if (!handshake.complete) send(handshake.write());
        clearTimeout(deadline);
        const secured = handshake.finish();
        const wire = { ...socket, guest: 0 };
        peer = new Peer("guest", wire, secured, options.handle ?? answerNothing);
        resolve({ peer, code: secured.code });
      },
      onClose(error) {
        clearTimeout(deadline);
        peer?.channel.close(error);
        reject(error);
      },
    });
    const deadline = setTimeout(() => socket.close(new Disconnected("silent")), HANDSHAKE_MS);
  });
}

/** Takes up an invitation. `onCode` gets the digits to compare while the inviter decides. */
export async function acceptInvitation(
  options: GuestOptions & Invitation & { name: string; onCode(code: string): void },
): Promise<Grant> {
  const handshake = Handshake.pairing("guest", fromText(options.secret));
  const { peer, code } = await meet(options, handshake).catch((thrown: unknown) => {
    if (describe(thrown).code !== "not_recognised") throw thrown;
    throw new LinkError(
      "invitation_unknown",
      "The runner does not know this link. It was changed, or the runner has restarted since.",
    );
  });
  try {
    options.onCode(code);
    const offer = { key: publicKeyOf(options.secretKey), name: options.name };
    return grantSchema.parse(await peer.call(PAIR, offer));
  } finally {
    peer.close();
  }
}

export type LinkStatus =
  | { state: "connecting" }
  | { state: "online"; rights: Right[] }
  /** `refused` is the host's own word and is final; `offline` goes on trying. */
  | { state: "offline" | "refused"; code: string; message: string };

export interface LinkOptions extends GuestOptions {
  hostKey: string;
  signal: AbortSignal;
  /** The longest wait between tries while the host is absent, for one that says when it is back. */
  absentWaitMs?: number;
  onStatus?(status: LinkStatus): void;
}

/** A paired guest's connection, opened again whenever it is lost until `signal` aborts. */
export class Link {
  status: LinkStatus = { state: "connecting" };

  readonly #changed = new Pulse();
  readonly #backoff = new Backoff();
  #peer?: Peer;

  constructor(private readonly options: LinkOptions) {
    void this.#keepOpen();
  }

  /**
   * Does `work`, again on each new connection if one is lost under it, so it must be safe to repeat.
   * `patience` ends only the wait for a connection.
   */
  async persist<Value>(
    work: (peer: Peer) => Promise<Value>,
    patience?: AbortSignal,
  ): Promise<Value> {
    for (;;) {
      const { status } = this;
      if (status.state === "refused") throw new LinkError(status.code, status.message);
      const peer = this.#peer;
      try {
        if (peer) return await work(peer);
      } catch (thrown) {
        if (!(thrown instanceof Disconnected)) throw thrown;
      }
      patience?.throwIfAborted();
      if (this.#peer === peer && this.status === status) await this.#changed.next(patience);
    }
  }

  /** With `afresh`, the tries after this one follow quickly too. */
  retryNow({ afresh = false } = {}): void {
    if (afresh) this.#backoff.reset();
    this.#backoff.skip();
  }

  async #keepOpen(): Promise<void> {
    const { signal } = this.options;
    while (!signal.aborted) {
      const ending = await this.#connect().catch((thrown: unknown) => thrown);
      const refused = ending instanceof LinkError && !(ending instanceof Disconnected);
      this.#set({ state: refused ? "refused" : "offline", ...describe(ending) });
      if (refused) return;
      const isAbsent = describe(ending).code === "host_absent";
      await this.#backoff.wait(signal, isAbsent ? this.options.absentWaitMs : undefined);
    }
    this.#set({ state: "refused", code: "unpaired", message: "The runner is no longer paired." });
  }

  /** Resolves when the connection has been made and lost. */
  async #connect(): Promise<Disconnected> {
    const { secretKey, hostKey } = this.options;
    const { peer } = await meet(this.options, Handshake.connection(secretKey, fromText(hostKey)));
    try {
      const { rights } = welcomeSchema.parse(await peer.call(HELLO));
      this.#backoff.reset();
      this.#set({ state: "online", rights }, peer);
      return await peer.closed;
    } finally {
      peer.close();
    }
  }

  #set(status: LinkStatus, peer?: Peer): void {
    this.status = status;
    this.#peer = peer;
    this.#changed.fire();
    this.options.onStatus?.(status);
  }
}
