import { randomBytes, toText } from "./bytes.ts";
import { LinkError } from "./error.ts";
import { Handshake } from "./noise.ts";
import { KEY_BYTES } from "./terms.ts";

export const INVITATION_MS = 5 * 60_000;
/** Spent ones are kept too, so that their holders can be told why they fail. */
const REMEMBERED = 8;

interface Issued {
  secret: Uint8Array;
  expiresAt: number;
  used: boolean;
}

/** A host's invitations. They live in memory only. */
export class Invitations {
  #issued: Issued[] = [];

  /** Returns the new invitation's secret. */
  issue(): string {
    const secret = randomBytes(KEY_BYTES);
    const issued = { secret, expiresAt: Date.now() + INVITATION_MS, used: false };
    this.#issued = [issued, ...this.#issued].slice(0, REMEMBERED);
    return toText(secret);
  }

  /** Makes all that were issued expire. */
  withdraw(): void {
    for (const issued of this.#issued) issued.expiresAt = 0;
  }

  /**
   * Finds the invitation that a first handshake message was made with. A relay can replay that
   * message, so `use` is left for the first call that arrives over the channel.
   */
  match(message: Uint8Array): { handshake: Handshake; use: () => void } | undefined {
    for (const issued of this.#issued) {
      const handshake = Handshake.pairing("host", issued.secret);
      if (handshake.accepts(message)) return { handshake, use: () => use(issued) };
    }
    return undefined;
  }
}

function use(issued: Issued): void {
  if (issued.used) {
    throw new LinkError("invitation_used", "This link has been used. Each link pairs one device.");
  }
  if (Date.now() > issued.expiresAt) {
    throw new LinkError("invitation_expired", "This link has expired. A link lasts five minutes.");
  }
  issued.used = true;
}
