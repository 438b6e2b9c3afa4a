import { createHash, type ScryptOptions } from "node:crypto";
import { readFile } from "node:fs/promises";
import { z } from "zod";
import type { Clock } from "../../../../worker/index.ts";
import { attempt, FloeError } from "../../../../worker/protocol/failure.ts";
import { oneAtATime } from "../../../../worker/protocol/one-at-a-time.ts";
import { housekeepingPath } from "../../../node/data-root.ts";
import { ignoreMissing, onDisk } from "../../../node/disk-error.ts";
import { replaceFile } from "../../../node/replace-file.ts";
import { Refusal } from "../errors.ts";
import type { UserInfo } from "../schemas/account.ts";
import { hashPassword, isPassword, randomText } from "./password.ts";
import { Throttle } from "./throttle.ts";

export const ADMIN = "admin";
const ACCOUNT_VERSION = 1;
const DAY_MS = 86_400_000;
export const LOGIN_MS = 7 * DAY_MS;
const MAX_LOGINS = 200;

const storedAccount = z.object({
  version: z.literal(ACCOUNT_VERSION),
  createdAt: z.string(),
  password: z.object({ salt: z.string(), hash: z.string() }),
  passwordIsInitial: z.boolean(),
  /** The oldest first. A token is kept only as its SHA-256. */
  logins: z.array(z.object({ digest: z.string(), expiresAt: z.number() })),
});
type Stored = z.output<typeof storedAccount>;

export interface Login {
  token: string;
  /** Names it without being a credential. */
  digest: string;
  isRenewed: boolean;
}

/** The server's one user: a password, and the logins made with it. */
export class Account {
  readonly #throttle: Throttle;
  readonly #inTurn = oneAtATime();

  private constructor(
    private readonly path: string,
    private readonly clock: Clock,
    private stored: Stored,
    private readonly cost?: ScryptOptions,
  ) {
    this.#throttle = new Throttle(clock);
  }

  static async load(root: string, clock: Clock, cost?: ScryptOptions): Promise<Account> {
    const path = housekeepingPath(root, "server", "account.json");
    const text = await onDisk(path, () => readFile(path, "utf8").catch(ignoreMissing));
    const read = await attempt(() =>
      text === undefined ? blank(clock) : storedAccount.parse(JSON.parse(text)),
    );
    if (read.ok) return new Account(path, clock, read.value, cost);
    const problem = `${path} is damaged, or from a newer Floe.`;
    throw new FloeError("bad_config", `${problem} Delete it to get a new password.`);
  }

  /** A given password replaces the stored one. With neither, one is made and returned. */
  async prepare(given?: string): Promise<string | undefined> {
    const { password } = this.stored;
    const isSet = password.hash !== "";
    if (isSet && (given === undefined || (await isPassword(given, password, this.cost))))
      return undefined;
    const chosen = given ?? randomText(18);
    await this.#change({
      password: await hashPassword(chosen, this.cost),
      passwordIsInitial: true,
      logins: [],
    });
    return given === undefined ? chosen : undefined;
  }

  get user(): UserInfo {
    const { createdAt, passwordIsInitial } = this.stored;
    return { userId: ADMIN, isAdmin: true, passwordIsInitial, createdAt };
  }

  async logIn(address: string, userId: string, password: string): Promise<string> {
    if (!(await this.#check(address, password, userId))) {
      throw new Refusal(401, "invalid_credentials", "The user or the password is wrong.");
    }
    const token = randomText(32);
    await this.#extend(digestOf(token));
    return token;
  }

  /** Using a login extends it, which is stored at most once a day. */
  async find(token: string): Promise<Login | undefined> {
    const digest = digestOf(token);
    const left = this.#timeLeft(digest);
    if (left <= 0) return undefined;
    // A full disk must not lock out the person who could clear it.
    const isRenewed = left < LOGIN_MS - DAY_MS && (await attempt(() => this.#extend(digest))).ok;
    return { token, digest, isRenewed };
  }

  isLoggedIn(digest: string): boolean {
    return this.#timeLeft(digest) > 0;
  }

  logOut(login: Login): Promise<void> {
    return this.#change({
      logins: this.stored.logins.filter((one) => one.digest !== login.digest),
    });
  }

  /** Ends every other login. */
  async changePassword(address: string, login: Login, old: string, next: string): Promise<void> {
    if (!(await this.#check(address, old))) {
      throw new Refusal(400, "password_mismatch", "The old password is wrong.");
    }
    const password = await hashPassword(next, this.cost);
    const logins = this.stored.logins.filter(({ digest }) => digest === login.digest);
    await this.#change({ password, passwordIsInitial: false, logins });
  }

  #check(address: string, given: string, userId = ADMIN): Promise<boolean> {
    return this.#throttle.try(address, async () => {
      const { password } = this.stored;
      // It may have been changed while it was being compared.
      const isRight =
        (await isPassword(given, password, this.cost)) && password === this.stored.password;
      return isRight && userId === ADMIN;
    });
  }

  #timeLeft(digest: string): number {
    const login = this.stored.logins.find((one) => one.digest === digest);
    return login ? login.expiresAt - this.clock.now() : 0;
  }

  #extend(digest: string): Promise<void> {
    const now = this.clock.now();
    const others = this.stored.logins.filter((one) => one.digest !== digest && one.expiresAt > now);
    const logins = [...others, { digest, expiresAt: now + LOGIN_MS }].slice(-MAX_LOGINS);
    return this.#change({ logins });
  }

  #change(changes: Partial<Stored>): Promise<void> {
    this.stored = { ...this.stored, ...changes };
    return this.#inTurn(() =>
      onDisk(this.path, () => replaceFile(this.path, JSON.stringify(this.stored), { mode: 0o600 })),
    );
  }
}

function blank(clock: Clock): Stored {
  return {
    version: ACCOUNT_VERSION,
    createdAt: new Date(clock.now()).toISOString(),
    password: { salt: "", hash: "" },
    passwordIsInitial: true,
    logins: [],
  };
}

function digestOf(token: string): string {
  return createHash("sha256").update(token).digest("base64url");
}
