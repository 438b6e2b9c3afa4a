// Another device may delete a model or change its address. This device's key must neither follow
// to the new address nor be lost, so it waits here for the old one to come back.
import { z } from "zod";
import type { Files } from "../../../../ports.ts";
import { encodeText } from "../../../../state/text.ts";
import { PRIVATE_MODE } from "../../../../state/toml-file.ts";
import { readJson } from "../../stored.ts";

const PATH = "/.floe/sync/parked-keys.json";
const parkedSchema = z.object({ format: z.literal(1), keys: z.record(z.string(), z.string()) });

async function read(files: Files): Promise<Record<string, string>> {
  return ((await files.stat(PATH)) && (await readJson(files, PATH, parkedSchema)))?.keys ?? {};
}

export async function park(files: Files, slot: string, key: string): Promise<void> {
  const parked = { format: 1, keys: { ...(await read(files)), [slot]: key } };
  await files.write(PATH, encodeText(JSON.stringify(parked)), { mode: PRIVATE_MODE });
}

export async function parkedKey(files: Files, slot: string): Promise<string | undefined> {
  return (await read(files))[slot];
}
