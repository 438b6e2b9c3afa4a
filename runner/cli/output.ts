import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { FloeError } from "../../worker/protocol/failure.ts";
import { ignoreMissing, onDisk } from "../node/disk-error.ts";
import { replaceFile } from "../node/replace-file.ts";

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

/**
 * Gives the path, or nothing for `-`, which is stdout. A file that `output` names is replaced. A name
 * that Floe chose never takes another's place.
 */
export async function saveOutput(file: NamedBytes, output?: string): Promise<string | undefined> {
  if (output === "-") return void process.stdout.write(file.bytes);
  const path = resolve(output ?? file.name);
  await onDisk(path, async () => {
    const found = await stat(path).catch(ignoreMissing);
    if (found && (output === undefined || !found.isFile())) {
      throw new FloeError("bad_input", `${path} is there already. Name a file with -o.`);
    }
    await replaceFile(path, file.bytes, { mode: 0o600 });
  });
  return path;
}
