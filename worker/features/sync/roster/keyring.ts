import { randomBytes, toText } from "../../../../relay/link/bytes.ts";
import { KEY_BYTES } from "../../../../relay/link/terms.ts";
import { Cipher, derive, sealFor, unseal } from "../crypto.ts";
import { KEY_ID_BYTES, type SyncKey } from "../log/entry.ts";
import type { Roster } from "./roster.ts";
import type { Claim } from "./statement.ts";

type Secret = Uint8Array<ArrayBuffer>;

export async function syncKeyOf(secret: Secret): Promise<SyncKey> {
  const id = toText((await derive(secret, "key id")).subarray(0, KEY_ID_BYTES));
  return { id, cipher: await Cipher.of(secret) };
}

/** The sync keys that were sealed to this device. Old ones stay, since old entries need them. */
export class Keyring {
  readonly #keys = new Map<string, SyncKey & { secret: Secret }>();

  constructor(
    private readonly deviceKey: Uint8Array,
    private readonly signingKey: string,
  ) {}

  get(id: string): SyncKey | undefined {
    return this.#keys.get(id);
  }

  async learn(roster: Roster): Promise<void> {
    for (const { claim } of roster.ofType("key")) {
      const box = claim.boxes[this.signingKey];
      if (box === undefined || this.#keys.has(claim.id)) continue;
      const secret = await unseal(this.deviceKey, box);
      if (secret?.length !== KEY_BYTES) continue;
      const key = await syncKeyOf(secret);
      if (key.id === claim.id) this.#keys.set(key.id, { ...key, secret });
    }
  }

  /** A key that nobody outside the space was given. Of several, any will do. */
  current(roster: Roster): SyncKey | undefined {
    const given = roster.ofType("key").filter(({ by }) => roster.known.has(by));
    return [...this.#keys.values()].find(({ id }) => {
      const holders = given
        .filter(({ claim }) => claim.id === id)
        .flatMap(({ by, claim }) => [by, ...Object.keys(claim.boxes)]);
      return holders.length > 0 && holders.every((holder) => roster.live.has(holder));
    });
  }

  /** What has to be said so that there is a current key, and each member holds all of them. */
  async owed(roster: Roster): Promise<Claim[]> {
    const secrets = [...this.#keys.values()].map(({ secret }) => secret);
    if (!this.current(roster)) secrets.push(randomBytes(KEY_BYTES));
    const claims: Claim[] = [];
    for (const secret of secrets) {
      const id = await this.#idOf(secret);
      const given = roster.ofType("key").filter(({ claim }) => claim.id === id);
      const boxes: Record<string, string> = {};
      for (const [who, { key }] of roster.live) {
        if (!given.some(({ claim }) => who in claim.boxes)) boxes[who] = await sealFor(key, secret);
      }
      if (Object.keys(boxes).length > 0) claims.push({ type: "key", id, boxes });
    }
    return claims;
  }

  async #idOf(secret: Secret): Promise<string> {
    const known = [...this.#keys.values()].find((key) => key.secret === secret);
    return (known ?? (await syncKeyOf(secret))).id;
  }
}
