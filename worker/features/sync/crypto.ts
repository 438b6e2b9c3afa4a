// The few constructions that sync needs, all on WebCrypto.
import { concat, fromText, randomBytes, toText } from "../../../relay/link/bytes.ts";
import { KEY_BYTES } from "../../../relay/link/terms.ts";
import { digestOf } from "../../protocol/digest.ts";
import { FloeError } from "../../protocol/failure.ts";
import { encodeText } from "../../state/text.ts";

type Bytes = Uint8Array<ArrayBuffer>;
type Key = Awaited<ReturnType<typeof crypto.subtle.importKey>>;

export const SIGNATURE_BYTES = 64;
const IV_BYTES = 12;
const ID_LENGTH = 16;
/** The last number of each curve's object identifier. */
const CURVES = { X25519: 110, Ed25519: 112 };

export async function hashOf(...parts: Uint8Array[]): Promise<Bytes> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", concat(parts)));
}

/** HKDF: one secret gives an unrelated key for each purpose. */
export async function derive(secret: Uint8Array, purpose: string): Promise<Bytes> {
  const key = await crypto.subtle.importKey("raw", concat([secret]), "HKDF", false, ["deriveBits"]);
  const info = concat([encodeText(`floe sync ${purpose}`)]);
  const how = { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info };
  return new Uint8Array(await crypto.subtle.deriveBits(how, key, 8 * KEY_BYTES));
}

/** WebCrypto takes a bare secret key only inside PKCS #8. */
async function keyPairOf(
  curve: keyof typeof CURVES,
  secret: Uint8Array,
): Promise<{ key: Key; publicKey: string }> {
  const prefix = Uint8Array.of(48, 46, 2, 1, 0, 48, 5, 6, 3, 43, 101, CURVES[curve], 4, 34, 4, 32);
  const use = curve === "X25519" ? "deriveBits" : "sign";
  const key = await crypto.subtle
    .importKey("pkcs8", concat([prefix, secret]), curve, true, [use])
    .catch((cause: unknown) => {
      const advice = `Sync needs ${curve}, which this browser lacks. Update the browser.`;
      throw new FloeError("unsupported", advice, { cause });
    });
  const { x = "" } = await crypto.subtle.exportKey("jwk", key);
  return { key, publicKey: x };
}

export async function linkKeyOf(deviceKey: Uint8Array): Promise<string> {
  return (await keyPairOf("X25519", deviceKey)).publicKey;
}

export async function deviceIdOf(linkKey: string): Promise<string> {
  return (await digestOf(fromText(linkKey))).slice(0, ID_LENGTH);
}

export interface Signer {
  publicKey: string;
  sign(message: Bytes): Promise<Bytes>;
}

export async function signerOf(seed: Uint8Array): Promise<Signer> {
  const { key, publicKey } = await keyPairOf("Ed25519", seed);
  return {
    publicKey,
    sign: async (message) => new Uint8Array(await crypto.subtle.sign("Ed25519", key, message)),
  };
}

export async function isSigned(by: string, message: Bytes, signature: Bytes): Promise<boolean> {
  try {
    const key = await crypto.subtle.importKey("raw", fromText(by), "Ed25519", false, ["verify"]);
    return await crypto.subtle.verify("Ed25519", key, signature, message);
  } catch {
    return false;
  }
}

/** AES-256-GCM with a random nonce, which comes first. */
export class Cipher {
  private constructor(private readonly key: Key) {}

  static async of(secret: Bytes): Promise<Cipher> {
    const uses = ["encrypt" as const, "decrypt" as const];
    return new Cipher(await crypto.subtle.importKey("raw", secret, "AES-GCM", false, uses));
  }

  async encrypt(plain: Bytes, additionalData: Bytes): Promise<Bytes> {
    const how = { name: "AES-GCM", iv: randomBytes(IV_BYTES), additionalData };
    return concat([how.iv, new Uint8Array(await crypto.subtle.encrypt(how, this.key, plain))]);
  }

  /** Gives nothing for what was altered, or made with another key. */
  decrypt(sealed: Bytes, additionalData: Bytes): Promise<Bytes | undefined> {
    const how = { name: "AES-GCM", iv: sealed.subarray(0, IV_BYTES), additionalData };
    return crypto.subtle.decrypt(how, this.key, sealed.subarray(IV_BYTES)).then(
      (plain) => new Uint8Array(plain),
      () => undefined,
    );
  }
}

async function cipherBetween(own: Key, other: Bytes): Promise<Cipher> {
  const publicKey = await crypto.subtle.importKey("raw", other, "X25519", false, []);
  const shared = await crypto.subtle.deriveBits({ name: "X25519", public: publicKey }, own, 256);
  return Cipher.of(await derive(new Uint8Array(shared), "box"));
}

/** Only the holder of `linkKey`'s secret can open it: a one-time X25519 key, then the ciphertext. */
export async function sealFor(linkKey: string, secret: Bytes): Promise<string> {
  const once = await keyPairOf("X25519", randomBytes(KEY_BYTES));
  const [from, to] = [fromText(once.publicKey), fromText(linkKey)];
  const cipher = await cipherBetween(once.key, to);
  return toText(concat([from, await cipher.encrypt(secret, concat([from, to]))]));
}

export async function unseal(deviceKey: Uint8Array, box: string): Promise<Bytes | undefined> {
  const own = await keyPairOf("X25519", deviceKey);
  try {
    const bytes = fromText(box);
    const from = bytes.subarray(0, KEY_BYTES);
    const cipher = await cipherBetween(own.key, from);
    return await cipher.decrypt(bytes.subarray(KEY_BYTES), concat([from, fromText(own.publicKey)]));
  } catch {
    return undefined;
  }
}
