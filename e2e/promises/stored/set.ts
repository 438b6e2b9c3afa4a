// A set is a folder of what one version stored. Folders are packed, since git keeps neither empty
// ones nor modes. They repeat themselves far apart, which Brotli sees and gzip does not.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { brotliDecompressSync } from "node:zlib";
import { packTar, unpackTar } from "modern-tar/fs";

export const SETS = join(import.meta.dirname, "sets");

/** The home folder of every set's machine. A test's own has a name of the same length. */
export const HOME = "/tmp/floe-sample";

export const setNames = () => readdirSync(SETS).filter((name) => !name.startsWith("."));

export function readFromSet(set: string, name: string): Buffer {
  const bytes = readFileSync(join(SETS, set, name));
  return name.endsWith(".br") ? brotliDecompressSync(bytes) : bytes;
}

export function pack(folder: string): Promise<Buffer> {
  const nobody = { uid: 0, gid: 0, uname: "", gname: "" };
  return buffer(packTar(folder, { map: (header) => ({ ...header, ...nobody }) }));
}

export function unpack(tar: Buffer, folder: string, leftOut?: RegExp): Promise<void> {
  const filter = ({ name }) => !leftOut?.test(name);
  return pipeline(Readable.from([tar]), unpackTar(folder, { filter }));
}
