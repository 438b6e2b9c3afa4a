// What a runner keeps between runs, in one private folder of the data root.
import { mkdir, readFile, realpath } from "node:fs/promises";
import { z } from "zod";
import { TOKEN_BYTES } from "../../relay/envelope.ts";
import { fromText, randomBytes, toText } from "../../relay/link/bytes.ts";
import { KEY_BYTES, keySchema } from "../../relay/link/terms.ts";
import { attempt, FloeError } from "../../worker/protocol/failure.ts";
import { decodeText } from "../../worker/index.ts";
import { ensureDataRoot, housekeepingPath } from "../node/data-root.ts";
import { ignoreMissing, onDisk } from "../node/disk-error.ts";
import { replaceFile } from "../node/replace-file.ts";

export const PRIVATE_FILE = 0o600;

export interface Home {
  /** The data root, with links resolved. */
  root: string;
  identity: string;
  devices: string;
  jobs: string;
  checkouts: string;
  spaces: string;
}

export async function openHome(dataRoot: string): Promise<Home> {
  await ensureDataRoot(dataRoot);
  const root = await realpath(dataRoot);
  const path = (name: string): string => housekeepingPath(root, "runner", name);
  const folders = {
    devices: path("devices"),
    jobs: path("jobs"),
    checkouts: path("checkouts"),
    spaces: path("spaces"),
  };
  for (const folder of Object.values(folders)) {
    await onDisk(folder, () => mkdir(folder, { recursive: true, mode: 0o700 }));
  }
  return { root, identity: path("identity.json"), ...folders };
}

/** The content is never quoted in an error, since it may be a key. */
export async function readRecord<Value>(
  file: string,
  schema: z.ZodType<Value>,
): Promise<Value | undefined> {
  const bytes = await onDisk(file, () => readFile(file).catch(ignoreMissing));
  if (!bytes) return undefined;
  const parsed = await attempt(() => schema.parse(JSON.parse(decodeText(bytes))));
  if (parsed.ok) return parsed.value;
  throw new FloeError("bad_config", `${file} is damaged, or from a newer version of Floe.`);
}

export function writeRecord(file: string, record: object): Promise<void> {
  const text = `${JSON.stringify({ version: 1, ...record }, null, 2)}\n`;
  return onDisk(file, () => replaceFile(file, text, { mode: PRIVATE_FILE }));
}

const identitySchema = z.object({ version: z.literal(1), secretKey: keySchema, token: keySchema });

/** Made on the first run, and kept so that paired devices find the runner again. */
export async function loadIdentity(
  home: Home,
): Promise<{ secretKey: Uint8Array; token: Uint8Array }> {
  const stored = await readRecord(home.identity, identitySchema);
  if (stored) return { secretKey: fromText(stored.secretKey), token: fromText(stored.token) };
  const [secretKey, token] = [randomBytes(KEY_BYTES), randomBytes(TOKEN_BYTES)];
  await writeRecord(home.identity, { secretKey: toText(secretKey), token: toText(token) });
  return { secretKey, token };
}
