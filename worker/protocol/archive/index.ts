// Zip and tar, read whole into memory so that a refusal leaves nothing half unpacked.
// The libraries are large: pages import this module lazily.
import { FloeError } from "../failure.ts";
import { ARCHIVE_LIMITS, type ArchiveEntry } from "./entries.ts";
import { isGzip, readTar } from "./tar.ts";
import { readZip } from "./zip.ts";

export { ARCHIVE_LIMITS, type ArchiveEntry } from "./entries.ts";
export { readTar, writeTar } from "./tar.ts";
export { readZip, writeZip } from "./zip.ts";

const TAR_MARK_OFFSET = 257;

/** Tells the format by its content, since a name may not match it. */
export async function readArchive(
  bytes: Uint8Array,
  limits = ARCHIVE_LIMITS,
): Promise<ArchiveEntry[]> {
  const has = (mark: string, at: number): boolean =>
    String.fromCharCode(...bytes.subarray(at, at + mark.length)) === mark;
  if (has("ustar", TAR_MARK_OFFSET) && !has("PK\x03\x04", 0)) return readTar(bytes, limits);
  if (isGzip(bytes)) return readTar(bytes, limits);
  if (has("PK", 0)) return readZip(bytes, limits);
  throw new FloeError("archive_unsupported", "This is not a zip, tar or tar.gz archive.");
}
