// A backup is a zip with a label, and either its members or all of them sealed as one.
import { z } from "zod";
import { wrapperOf } from "../../../protocol/archive/entries.ts";
import {
  ARCHIVE_LIMITS,
  type ArchiveEntry,
  readZip,
  writeZip,
} from "../../../protocol/archive/index.ts";
import { type BackupLabel, MAX_BACKUP_BYTES } from "../../../protocol/client/backup.ts";
import { attempt, FloeError } from "../../../protocol/failure.ts";
import { decodeText, encodeText } from "../../../state/text.ts";
import { refuseNewer } from "../format/newer.ts";
import { BACKUP_LABEL, BACKUP_VERSION, tooLargeToBackUp } from "./label.ts";
import { type Contents, damaged, fromMembers, toMembers } from "./members.ts";
import { decrypt, encrypt, newSeal, sealSchema } from "./seal.ts";

const SEALED = "sealed.bin";
/** With room for the label and the seal, so that whatever can be written can be read. */
const LIMITS = { ...ARCHIVE_LIMITS, bytes: MAX_BACKUP_BYTES * 1.01 };

const labelSchema = z.object({
  version: z.literal(BACKUP_VERSION),
  created_at: z.iso.datetime(),
  seal: sealSchema.optional(),
});
type Label = z.output<typeof labelSchema>;

export async function writeBackup(
  contents: Contents,
  at: number,
  passphrase?: string,
): Promise<Uint8Array<ArrayBuffer>> {
  const label: Label = { version: BACKUP_VERSION, created_at: new Date(at).toISOString() };
  let members = toMembers(contents);
  const size = members.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (size > MAX_BACKUP_BYTES) throw tooLargeToBackUp();
  if (passphrase !== undefined) {
    label.seal = newSeal();
    const bytes = await encrypt(label.seal, passphrase, await writeZip(members));
    members = [{ path: SEALED, kind: "file", bytes }];
  }
  const bytes = encodeText(JSON.stringify(label));
  return writeZip([{ path: BACKUP_LABEL, kind: "file", bytes }, ...members]);
}

export async function readLabel(zip: Uint8Array): Promise<BackupLabel> {
  const { label } = await open(zip);
  return { createdAt: Date.parse(label.created_at), isSealed: label.seal !== undefined };
}

export async function readBackup(zip: Uint8Array, passphrase = ""): Promise<Contents> {
  const { label, members } = await open(zip);
  if (!label.seal) return fromMembers(members);
  const sealed = members.find(({ path }) => path === SEALED);
  if (!sealed) throw damaged();
  return fromMembers(await readZip(await decrypt(label.seal, passphrase, sealed.bytes), LIMITS));
}

async function open(zip: Uint8Array): Promise<{ label: Label; members: ArchiveEntry[] }> {
  const entries = zip[0] === "P".charCodeAt(0) ? await readZip(zip, LIMITS) : [];
  // Safari unpacks what it downloads, and packing that again adds a folder.
  const { length } = wrapperOf(entries);
  const members = entries.map((entry) => ({ ...entry, path: entry.path.slice(length) }));
  const found = members.find(({ path }) => path === BACKUP_LABEL);
  if (!found) {
    const advice = "Bundles, traces and snapshots open under Import.";
    throw new FloeError("bad_backup", `This file is not a backup of Floe. ${advice}`);
  }
  const json = await attempt(() => JSON.parse(decodeText(found.bytes)) as unknown);
  const stated = z.looseObject({ version: z.number() }).safeParse(json.ok && json.value);
  refuseNewer("The backup", stated.data?.version, BACKUP_VERSION);
  const label = labelSchema.safeParse(stated.data);
  if (!label.success) throw damaged();
  return { label: label.data, members };
}
