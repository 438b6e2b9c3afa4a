import { createHash } from "node:crypto";
import { mkdirSync, statSync } from "node:fs";
import { readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { ignoreMissing } from "../disk-error.ts";

export function sha256(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}

/**
 * Contents by their hash. They are not flushed to the disk one by one, so a power cut can leave one
 * short. A read checks it, and a damaged one is written again while its content is at hand.
 */
export class Blobs {
  #drafts = 0;
  readonly #seen = new Set<string>();

  constructor(private readonly folder: string) {}

  open(): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  /** Looks only at its size, and only once, since it is asked for every file of every scan. */
  seemsWhole({ hash, size }: { hash: string; size: number }): boolean {
    if (this.#seen.has(hash)) return true;
    const isWhole = statSync(join(this.folder, hash), { throwIfNoEntry: false })?.size === size;
    if (isWhole) this.#seen.add(hash);
    return isWhole;
  }

  async put(bytes: Uint8Array): Promise<string> {
    const hash = sha256(bytes);
    const file = join(this.folder, hash);
    if ((await readFile(file).catch(ignoreMissing))?.equals(bytes)) return hash;
    const draft = `${file}.${++this.#drafts}`;
    await writeFile(draft, bytes, { mode: 0o600 });
    await rename(draft, file);
    return hash;
  }

  async get(hash: string): Promise<Uint8Array> {
    const isHash = /^[0-9a-f]{64}$/.test(hash);
    const bytes = isHash && (await readFile(join(this.folder, hash)).catch(ignoreMissing));
    if (bytes && sha256(bytes) === hash) return new Uint8Array(bytes);
    // Its absence tells the next scan to store it again.
    if (bytes) await rm(join(this.folder, hash), { force: true });
    this.#seen.delete(hash);
    throw new FloeError("EIO", "The stored copy of this file is missing or damaged.");
  }

  async keepOnly(hashes: Set<string>): Promise<void> {
    for (const name of await readdir(this.folder)) {
      if (!hashes.has(name)) await rm(join(this.folder, name), { force: true });
    }
  }
}
