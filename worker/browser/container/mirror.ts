import { concat } from "../../../relay/link/bytes.ts";
import type { Files } from "../../ports.ts";
import type { Change, Container } from "../../protocol/container.ts";
import { toFailure, unwrap } from "../../protocol/failure.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";
import { MAX_SANDBOX_FILE_BYTES } from "../../protocol/runtime.ts";
import { askClerk, reportSchema } from "./answers.ts";

const BATCH_FILES = 500;
const BATCH_BYTES = 8 * 1024 * 1024;
/** The container has no git, and a repository is often larger than its files. */
const GIT = /(^|\/)\.git(\/|$)/;
/** What storage says to a name that it cannot hold, or to the vault's. */
const REFUSED_NAME = /^(EACCES|EINVAL|ENAMETOOLONG)$/;

/**
 * One stored folder and its copy in the container. Storage is the truth: where both changed a file,
 * its version stays. Only what changed is read and sent. Paths are relative to the folder.
 */
export class Mirror {
  /** The `node_modules` folders, which live in the container alone, and their programs. */
  packages = new Map<string, string[]>();
  readonly #unsent = new Set<string>([""]);
  #listed = false;
  readonly #inTurn = oneAtATime();

  constructor(
    private readonly container: Container,
    /** Its name in the container. */
    readonly folder: string,
    /** Where `files` shows it. */
    private readonly point: string,
    private readonly files: Files,
  ) {}

  /** To be called with each entry that changes in storage. */
  noteChange(path: string): void {
    if (!GIT.test(path)) this.#unsent.add(path);
  }

  /** Brings the container up to date. Gives the files that were too large for it. */
  push(): Promise<string[]> {
    return this.#inTurn(() => this.#push());
  }

  /** Stores what programs changed, as written by `author`. Gives the paths that it could not. */
  pull(author: Files): Promise<string[]> {
    return this.#inTurn(async () => {
      const leftOut = await this.#push();
      const request = {
        type: "collect",
        root: this.folder,
        maxFileBytes: MAX_SANDBOX_FILE_BYTES,
      } as const;
      for (let more = true; more;) {
        const { value, cargo } = await askClerk(this.container, request, reportSchema);
        this.packages = new Map(value.packages);
        const refused = await this.#storeAll(author, value.changes, cargo);
        leftOut.push(...[...value.skipped, ...refused].map((path) => this.#shown(path)));
        more = value.more;
      }
      return leftOut;
    });
  }

  #shown(path: string): string {
    return path ? `${this.point}/${path}` : this.point;
  }

  async #noteTree(folder: string): Promise<void> {
    const children = await this.files.list(this.#shown(folder));
    await Promise.all(
      children.map(async ({ name, kind }) => {
        const path = folder ? `${folder}/${name}` : name;
        this.noteChange(path);
        if (kind === "directory" && !GIT.test(name)) await this.#noteTree(path);
      }),
    );
  }

  async #push(): Promise<string[]> {
    if (!this.#listed) await this.#noteTree("");
    this.#listed = true;
    // A folder sorts ahead of its contents.
    const paths = [...this.#unsent].sort();
    this.#unsent.clear();
    try {
      const changes = await Promise.all(paths.map((path) => this.#describe(path)));
      const fits = (change: Change): boolean => sizeOf(change) <= MAX_SANDBOX_FILE_BYTES;
      for (const batch of batchesOf(changes.filter(fits))) await this.#send(batch);
      return changes.filter((change) => !fits(change)).map(({ path }) => this.#shown(path));
    } catch (thrown) {
      for (const path of paths) this.#unsent.add(path);
      throw thrown;
    }
  }

  async #describe(path: string): Promise<Change> {
    const info = await this.files.stat(this.#shown(path));
    if (info?.kind !== "file") return { path, kind: info?.kind ?? "removed" };
    return { path, kind: "file", size: info.size, mode: info.mode };
  }

  async #send(batch: Change[]): Promise<void> {
    const contents = await Promise.all(batch.map((change) => this.#contentsOf(change)));
    const cargo = concat(contents.filter((bytes) => bytes !== undefined));
    const changes = batch.flatMap((change, index): Change[] => {
      const bytes = contents[index];
      if (change.kind !== "file") return [change];
      return bytes ? [{ ...change, size: bytes.length }] : [];
    });
    unwrap(await this.container.ask({ type: "apply", root: this.folder, changes }, cargo));
  }

  /** A file that went since it was described is noted again, so the next push removes it. */
  async #contentsOf({ kind, path }: Change): Promise<Uint8Array | undefined> {
    if (kind !== "file") return undefined;
    return this.files.read(this.#shown(path)).catch((thrown: unknown) => {
      if (/^(ENOENT|EISDIR)$/.test(toFailure(thrown).code)) return undefined;
      throw thrown;
    });
  }

  async #storeAll(author: Files, changes: Change[], cargo: Uint8Array): Promise<string[]> {
    const refused: string[] = [];
    let offset = 0;
    for (const [index, change] of changes.entries()) {
      const bytes = cargo.subarray(offset, (offset += sizeOf(change)));
      if (this.#unsent.has(change.path)) continue;
      try {
        await store(author, this.#shown(change.path), change, bytes);
        this.#unsent.delete(change.path);
      } catch (thrown) {
        if (REFUSED_NAME.test(toFailure(thrown).code)) {
          refused.push(change.path);
          continue;
        }
        // The container goes back to what is stored, so that the two never differ unseen.
        for (const { path } of changes.slice(index)) this.noteChange(path);
        throw thrown;
      }
    }
    return refused;
  }
}

async function store(files: Files, path: string, change: Change, bytes: Uint8Array): Promise<void> {
  const old = await files.stat(path);
  if (old && old.kind !== change.kind) await files.remove(path);
  if (change.kind === "directory") await files.makeDirectory(path);
  if (change.kind !== "file") return;
  // The container has a umask of its own, so only whether the file may be run is taken from it.
  const runs = change.mode & 0o100;
  const sameMode = old?.kind === "file" && (old.mode & 0o100) === runs;
  await files.write(path, bytes, sameMode ? {} : { mode: runs ? 0o755 : 0o644 });
}

function sizeOf(change: Change): number {
  return change.kind === "file" ? change.size : 0;
}

function* batchesOf(changes: Change[]): Generator<Change[]> {
  let batch: Change[] = [];
  let bytes = 0;
  for (const change of changes) {
    batch.push(change);
    bytes += sizeOf(change);
    if (batch.length < BATCH_FILES && bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
