// Keeps the agent's folder and the scratchpad the same here and on the runner. Each end changes a
// file only if it is as last seen, and when both have changed one, both versions are kept.
import type { Files, Ground } from "../../ports.ts";
import { FloeError } from "../../protocol/failure.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";
import { conflictPath, isWithin } from "../../protocol/paths.ts";
import { CHECKOUT_FOLDERS, CheckoutFolder, modeOf, stampOf } from "../../state/checkout.ts";
import { mountGround } from "../../state/mounts.ts";
import type { Connection } from "./connection.ts";

const AT_ONCE = 16;
/** A file that keeps changing is left for the next time. */
const MAX_PASSES = 3;
/** Such a file cannot stand at the other end, as the vault cannot. It stays where it is. */
const UNFIT = ["EACCES", "EISDIR", "ENOTDIR", "ENOENT", "ENAMETOOLONG", "EINVAL"];

interface Difference {
  path: string;
  here?: string;
  there?: string;
  base?: string;
}

/** Sessions share an agent's folder, and a swap is a read and then a write. */
const swapsInTurn = oneAtATime();

export class Checkout {
  /** Once its session is deleted, a last sync must not make it again. */
  isReleased = false;
  readonly #here: CheckoutFolder;
  readonly #inTurn = oneAtATime();

  constructor(
    private readonly connection: Connection,
    private readonly session: string,
    root: Files,
    ground: Ground,
    /** Those of its folders that this session keeps in step. */
    private readonly folders = CHECKOUT_FOLDERS,
  ) {
    const own = mountGround(root, { ...ground, workspace: ground.scratchpad });
    this.#here = new CheckoutFolder(own, "");
  }

  /** Where it is on the runner. */
  get path(): string {
    return `${this.connection.record.description?.checkouts ?? ""}/${this.session}`;
  }

  /** Each waits for the runner by itself, so that one's patience never holds up another. */
  async sync(patience?: AbortSignal): Promise<void> {
    for (let pass = 0; pass < MAX_PASSES && !this.isReleased;) {
      await this.connection.persist(async () => {}, patience);
      const isSettled = await this.#inTurn(() => this.#pass()).catch(
        ignoring(["runner_unreachable"]),
      );
      if (isSettled) return;
      if (isSettled === false) pass++;
    }
  }

  async #pass(): Promise<boolean> {
    const { connection, session } = this;
    const [here, there] = await Promise.all([
      this.#here.takeStock(),
      connection.call("checkout.scan", { session }),
    ]);
    const skipped = [...here.skipped, ...there.skipped];
    const differences = Object.keys({ ...here.stamps, ...there.stamps, ...there.base })
      .filter((path) => this.folders.some((folder) => isWithin(path, folder)))
      .filter((path) => !skipped.some((folder) => isWithin(path, folder)))
      .map((path) => ({
        path,
        here: here.stamps[path],
        there: there.stamps[path],
        base: there.base[path],
      }))
      .filter((one) => one.here !== one.base || one.there !== one.base);

    // Removals go first and singly: a file may take a folder's place, and folders go when empty.
    const isRemoval = (one: Difference): boolean => !!one.base && !(one.here && one.there);
    const groups = differences.filter(isRemoval).map((one) => [one]);
    const rest = differences.filter((one) => !isRemoval(one));
    while (rest.length > 0) groups.push(rest.splice(0, AT_ONCE));

    const files: { path: string; stamp?: string }[] = [];
    let isSettled = true;
    const settle = async (one: Difference): Promise<void> => {
      const outcome = await this.#settle(one).catch(ignoring(UNFIT));
      if (outcome === "again") isSettled = false;
      else if (outcome) files.push({ path: one.path, ...outcome });
    };
    for (const group of groups) await Promise.all(group.map(settle));
    if (files.length > 0) await connection.call("checkout.agree", { session, files });
    return isSettled;
  }

  /** Gives what both ends now hold. A deletion loses to an edit. */
  async #settle({ path, here, there, base }: Difference): Promise<{ stamp?: string } | "again"> {
    if (here === there) return { stamp: here };
    if (there === base || (here !== base && !there)) return this.#push(path, there);
    const theirs = there ? await this.#fetch(path, there) : undefined;
    if (here === base || !here) {
      return (await this.#swapHere(path, here, theirs)) ? { stamp: theirs?.stamp } : "again";
    }
    if (
      !theirs ||
      !(await this.#swapHere(conflictPath(path, theirs.stamp.slice(0, 8)), undefined, theirs))
    ) {
      return "again";
    }
    await this.#push(path, theirs.stamp);
    // The copy has yet to go to the runner.
    return "again";
  }

  async #push(path: string, expected?: string): Promise<{ stamp?: string } | "again"> {
    const ours = await this.#here.read(path);
    const input = { session: this.session, path, expected, next: ours?.stamp };
    const swapped = await this.connection.call("checkout.swap", input, { body: ours?.bytes });
    return swapped ? { stamp: ours?.stamp } : "again";
  }

  async #fetch(path: string, seen: string): Promise<{ bytes: Uint8Array; stamp: string }> {
    const bytes = await this.connection.download("file.read", { path: `${this.path}/${path}` });
    return { bytes, stamp: await stampOf(bytes, modeOf(seen)) };
  }

  #swapHere(...change: Parameters<CheckoutFolder["swap"]>): Promise<boolean> {
    return swapsInTurn(() => this.#here.swap(...change));
  }
}

function ignoring(codes: string[]): (thrown: unknown) => undefined {
  return (thrown) => {
    if (thrown instanceof FloeError && codes.includes(thrown.code)) return undefined;
    throw thrown;
  };
}
