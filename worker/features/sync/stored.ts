import type { z } from "zod";
import type { Files } from "../../ports.ts";
import { type Welcome, welcomeSchema } from "../../protocol/client/sync.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { SYNC_STATE } from "../../state/layout.ts";
import { decodeText, encodeText } from "../../state/text.ts";

/** A device's membership is its welcome, kept up to date. Its secrets are sealed to the device. */
const PATH = "/.floe/sync/space.json";

/** Gives nothing for a file that is missing or damaged. */
export async function readJson<Value>(
  files: Files,
  path: string,
  schema: z.ZodType<Value>,
): Promise<Value | undefined> {
  if (!(await files.stat(path))) return undefined;
  const bytes = await files.read(path);
  const parsed = await attempt(() => schema.parse(JSON.parse(decodeText(bytes))));
  return parsed.ok ? parsed.value : undefined;
}

export function writeJson(
  files: Files,
  path: string,
  value: unknown,
  mode?: number,
): Promise<void> {
  return files.write(path, encodeText(JSON.stringify(value)), { mode });
}

export async function namesIn(files: Files, folder: string): Promise<string[]> {
  return (await files.stat(folder)) ? (await files.list(folder)).map(({ name }) => name) : [];
}

export async function pathsIn(files: Files, folder: string): Promise<string[]> {
  return (await namesIn(files, folder)).map((name) => `${folder}/${name}`).sort();
}

export async function readMembership(files: Files): Promise<Welcome | undefined> {
  if (!(await files.stat(PATH))) return undefined;
  const stored = await readJson(files, PATH, welcomeSchema);
  if (stored) return stored;
  throw new FloeError("bad_config", `${PATH} is damaged. Leave, and add this device again.`);
}

export function writeMembership(files: Files, membership: Welcome): Promise<void> {
  return writeJson(files, PATH, membership);
}

export async function forgetMembership(files: Files): Promise<void> {
  await files.remove(PATH);
  await files.remove(SYNC_STATE);
}
