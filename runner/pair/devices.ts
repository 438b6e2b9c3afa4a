import { createHash } from "node:crypto";
import { existsSync, watch } from "node:fs";
import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { type Grant, grantSchema, nameSchema, type Right } from "../../relay/link/terms.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import { oneAtATime } from "../../worker/protocol/one-at-a-time.ts";
import { onDisk } from "../node/disk-error.ts";
import { readRecord, writeRecord } from "./home.ts";

const ID_LENGTH = 16;
const SHORTEST_ID = 4;
/** For disks on which a watch reports nothing. */
const REVOCATION_CHECK_MS = 2000;

const recordSchema = grantSchema.extend({
  version: z.literal(1),
  pairedAt: z.number(),
  lastSeenAt: z.number(),
  /** The device that vouched for it, if it did not pair by itself. */
  introducedBy: z.string().optional(),
});

export interface Device extends Omit<z.infer<typeof recordSchema>, "version"> {
  id: string;
  isRevoked: boolean;
}

export type Attendance = (
  device: Device,
  event: "connected" | "disconnected" | "introduced" | "revoked",
) => void;

/**
 * The devices that a runner has paired, one file each. `floe devices` changes them while the runner
 * runs, so a revocation is a file of its own, which no other write can undo.
 */
export class Devices {
  readonly #listeners = new Set<() => void>();
  /** Noting a visit rewrites the whole record, and must not bring back an old name or old rights. */
  readonly #inTurn = oneAtATime();

  constructor(readonly folder: string) {}

  /** Tells the listeners whenever a device may have been revoked, until `signal` aborts. */
  watch(signal: AbortSignal): void {
    const tell = (): void => this.#listeners.forEach((listener) => listener());
    const timer = setInterval(tell, REVOCATION_CHECK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    watch(this.folder, { signal }, tell).on("error", tell);
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** As `onChange`, but only once somebody's rights differ from what they were. */
  onRightsChange(listener: () => void): () => void {
    const look = (): Promise<string> =>
      this.list().then(
        (all) => JSON.stringify(all.map((one) => [one.id, rightsHeld(one)])),
        String,
      );
    let last = look();
    return this.onChange(() => {
      last = last.then(async (before) => {
        const now = await look();
        if (now !== before) listener();
        return now;
      });
    });
  }

  async rightsOf(id: string): Promise<Right[]> {
    return rightsHeld(await this.#read(id));
  }

  async rightsOfKey(key: string): Promise<Right[]> {
    return rightsHeld(await this.withKey(key));
  }

  /** The earliest paired first. */
  async list(): Promise<Device[]> {
    const names = await onDisk(this.folder, () => readdir(this.folder));
    const ids = names.filter((name) => name.endsWith(".json")).map((name) => name.slice(0, -5));
    const devices = await Promise.all(ids.map((id) => this.#read(id)));
    return devices.filter((one) => one !== undefined).sort((a, b) => a.pairedAt - b.pairedAt);
  }

  async withKey(key: string): Promise<Device | undefined> {
    const device = await this.#read(idOf(key));
    return device?.key === key ? device : undefined;
  }

  /** By its name, or by the start of its id. */
  async find(given: string): Promise<Device> {
    const paired = (await this.list()).filter((device) => !device.isRevoked);
    const byId = paired.filter(({ id }) => given.length >= SHORTEST_ID && id.startsWith(given));
    const [found, other] = byId.length > 0 ? byId : paired.filter(({ name }) => name === given);
    if (found && !other) return found;
    const problem = found ? "Several devices match" : "No paired device matches";
    throw new FloeError("bad_input", `${problem} "${given}". Use an id from "floe devices".`);
  }

  async add(grant: Grant & Pick<Device, "introducedBy">): Promise<void> {
    const [id, now] = [idOf(grant.key), Date.now()];
    const record = { ...grant, pairedAt: now, lastSeenAt: now };
    await this.#inTurn(() => writeRecord(this.#file(id, "json"), record));
    await rm(this.#file(id, "revoked"), { force: true });
  }

  /** Gives nothing for a device that is on the list already, whose rights stay as they are. */
  async introduce(grant: Grant, introducedBy: string): Promise<Device | undefined> {
    const known = await this.withKey(grant.key);
    if (known?.isRevoked) {
      const advice = "Only pairing it at the runner lets it in again.";
      throw new FloeError("revoked", `The runner has revoked "${known.name}". ${advice}`);
    }
    if (known) return undefined;
    await this.add({ ...grant, introducedBy });
    return this.withKey(grant.key);
  }

  async rename(id: string, given: string): Promise<void> {
    const { data: name, error } = nameSchema.safeParse(given);
    if (error) throw new FloeError("bad_input", error.issues[0]?.message ?? error.message);
    await this.#update(id, { name });
  }

  markSeen(id: string): Promise<void> {
    return this.#update(id, { lastSeenAt: Date.now() });
  }

  /** Those that it introduced go with it. */
  async revoke(id: string): Promise<void> {
    await onDisk(this.folder, () => writeFile(this.#file(id, "revoked"), ""));
    for (const device of await this.list()) {
      if (device.introducedBy === id && !device.isRevoked) await this.revoke(device.id);
    }
  }

  isRevoked(id: string): boolean {
    return existsSync(this.#file(id, "revoked")) || !existsSync(this.#file(id, "json"));
  }

  #update(id: string, changes: Partial<Device>): Promise<void> {
    return this.#inTurn(async () => {
      const record = await readRecord(this.#file(id, "json"), recordSchema);
      if (record) await writeRecord(this.#file(id, "json"), { ...record, ...changes });
    });
  }

  async #read(id: string): Promise<Device | undefined> {
    const record = await readRecord(this.#file(id, "json"), recordSchema);
    return record && { ...record, id, isRevoked: this.isRevoked(id) };
  }

  #file(id: string, kind: "json" | "revoked"): string {
    return join(this.folder, `${id}.${kind}`);
  }
}

function rightsHeld(device: Device | undefined): Right[] {
  return device && !device.isRevoked ? device.rights : [];
}

function idOf(key: string): string {
  return createHash("sha256").update(key).digest("hex").slice(0, ID_LENGTH);
}
