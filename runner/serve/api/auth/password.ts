import { randomBytes, scrypt, type ScryptOptions, timingSafeEqual } from "node:crypto";

/** OWASP's scrypt setting for 32 MiB of memory. */
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 2 ** 26 };
const HASH_BYTES = 32;

export interface PasswordHash {
  salt: string;
  hash: string;
}

export function randomText(bytes: number): string {
  return randomBytes(bytes).toString("base64url");
}

export function hashPassword(
  password: string,
  cost: ScryptOptions = COST,
  salt = randomText(16),
): Promise<PasswordHash> {
  return new Promise((resolve, reject) => {
    scrypt(password.normalize(), salt, HASH_BYTES, cost, (error, hash) =>
      error ? reject(error) : resolve({ salt, hash: hash.toString("base64url") }),
    );
  });
}

export async function isPassword(
  given: string,
  { salt, hash }: PasswordHash,
  cost?: ScryptOptions,
): Promise<boolean> {
  return isSameSecret((await hashPassword(given, cost, salt)).hash, hash);
}

export function isSameSecret(a: string, b: string): boolean {
  const [left, right] = [Buffer.from(a), Buffer.from(b)];
  return left.length === right.length && timingSafeEqual(left, right);
}
