// Another device may delete a model or change its address. This device's key must neither follow
// to the new address nor be lost, so it waits here for the old one to come back.
import { z } from "zod";
import type { Files } from "../../../../ports.ts";
import { inTurn } from "../../../../state/in-turn.ts";
import { PRIVATE_MODE } from "../../../../state/toml-file.ts";
import { readJson, writeJson } from "../../stored.ts";

const PATH = "/.floe/sync/parked-keys.json";
const parkedSchema = z.object({ format: z.literal(1), keys: z.record(z.string(), z.string()) });

async function read(files: Files): Promise<Record<string, string>> {
  return (await readJson(files, PATH, parkedSchema))?.keys ?? {};
}

/** No key empties the slot. */
export function park(files: Files, slot: string, key?: string): Promise<void> {
  return inTurn(files, async () => {
    const keys = await read(files);
    if (keys[slot] === key) return;
    await writeJson(files, PATH, { format: 1, keys: { ...keys, [slot]: key } }, PRIVATE_MODE);
  });
}

export async function parkedKey(files: Files, slot: string): Promise<string | undefined> {
  return (await read(files))[slot];
}
