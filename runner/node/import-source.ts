import { lstat, readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { IMPORT_LIMITS, type Skipped } from "../../worker/protocol/client/imports.ts";
import type { BroughtFile } from "../../worker/protocol/client/skills.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import { downloadForImport } from "../../worker/protocol/import-download.ts";
import { inGroups } from "../../worker/protocol/in-groups.ts";
import { absolutePath } from "./data-root.ts";
import { ignoreMissing, onDisk } from "./disk-error.ts";

/** Tools make these again, and `.floe` holds a data root's locks and caches. */
const REBUILT = ["node_modules", ".venv", "__pycache__", ".floe"];

interface Found {
  real: string;
  path: string;
  mode: number;
}

export function isAddress(source: string): boolean {
  return /^https?:\/\//i.test(source);
}

/** Reads files, folders and addresses. Too much is refused before any file is read. */
export async function readForImport(
  given: string[],
): Promise<{ files: BroughtFile[]; skipped: Skipped[] }> {
  const found: Found[] = [];
  const skipped: Skipped[] = [];
  let size = 0;

  /** Only what was named may be a link: one within a folder could lead to any file. */
  async function add(real: string, path: string, look = lstat): Promise<void> {
    const info = await onDisk(real, () => look(real).catch(ignoreMissing));
    if (!info) throw new FloeError("bad_input", `${real} does not exist.`);
    if (info.isDirectory()) {
      for (const name of await onDisk(real, () => readdir(real))) {
        if (!REBUILT.includes(name)) await add(join(real, name), `${path}/${name}`);
      }
    } else if (info.isFile()) {
      const count = found.push({ real, path, mode: info.mode });
      if (count > IMPORT_LIMITS.entries || (size += info.size) > IMPORT_LIMITS.bytes) {
        const most = `${IMPORT_LIMITS.bytes / 1e6} MB and ${IMPORT_LIMITS.entries} files`;
        throw new FloeError("too_large", `One import takes at most ${most}. Import it in parts.`);
      }
    } else skipped.push({ where: path, reason: "It is a link or a device, not a file." });
  }

  const names = new Map<string, number>();
  for (const real of new Set(given.filter((one) => !isAddress(one)).map(absolutePath))) {
    const name = basename(real) || "root";
    const nth = names.set(name, (names.get(name) ?? 0) + 1).get(name);
    await add(real, nth === 1 ? name : `${nth}-${name}`, stat);
  }
  const files: BroughtFile[] = await inGroups(found, async ({ real, ...file }) => {
    const { buffer, byteOffset, length } = await onDisk(real, () => readFile(real));
    return { ...file, bytes: new Uint8Array(buffer, byteOffset, length) };
  });
  for (const address of given.filter(isAddress)) files.push(await downloadForImport(address));
  return { files, skipped };
}
