import { createHash, timingSafeEqual } from "node:crypto";
import { ROOM_BYTES } from "../envelope.ts";

/** The room or space that a token opens. The name gives the token to nobody. */
export function nameOf(token: Uint8Array): string {
  return digest(token).toString("hex", 0, ROOM_BYTES);
}

/** Takes as long whatever the answer. */
export function isSecret(given: Uint8Array, secret: string): boolean {
  return timingSafeEqual(digest(given), digest(secret));
}

function digest(secret: Uint8Array | string): Buffer {
  return createHash("sha256").update(secret).digest();
}
