import { createHmac, randomBytes } from "node:crypto";
import type { Clock } from "../../../../worker/index.ts";
import { isSameSecret } from "./password.ts";

const LIFETIME_MS = 10 * 60_000;

/** A token opens one session's workspace for reading, on one host. None outlives the process. */
export class PreviewTokens {
  readonly #key = randomBytes(32);

  constructor(private readonly clock: Clock) {}

  make(sessionId: string, host: string): string {
    const subject = Buffer.from(sessionId).toString("base64url");
    return this.#signed(subject, String(this.clock.now() + LIFETIME_MS), host);
  }

  /** The session's id, if the token holds. */
  read(token: string, host: string): string | undefined {
    const [subject = "", expiry = ""] = token.split(".");
    const isOurs = isSameSecret(token, this.#signed(subject, expiry, host));
    if (!isOurs || Number(expiry) <= this.clock.now()) return undefined;
    return Buffer.from(subject, "base64url").toString();
  }

  #signed(subject: string, expiry: string, host: string): string {
    const mac = createHmac("sha256", this.#key).update(`${subject}.${expiry}.${host}`);
    return `${subject}.${expiry}.${mac.digest("base64url")}`;
  }
}
