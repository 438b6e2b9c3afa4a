import { z } from "zod";
import { bytes } from "./fields.ts";
import { takes } from "./operation.ts";

/** A backup is made and read in memory. */
export const MAX_BACKUP_BYTES = 1_000_000_000;
export const MIN_PASSPHRASE_LENGTH = 8;

/** What the page keeps on this device, such as the theme and drafts. */
export const preferencesSchema = z.record(z.string(), z.string());
export type Preferences = z.infer<typeof preferencesSchema>;

export interface Backup {
  bytes: Uint8Array<ArrayBuffer>;
  /** Without a passphrase: files that held a secret's value, and have a marker in its place. */
  masked: string[];
  /** Without a passphrase: settings files that could not be read, and so not be checked. */
  leftOut: string[];
}

export interface BackupLabel {
  createdAt: number;
  /** It holds secrets, and opens only with its passphrase. */
  isSealed: boolean;
}

export const STORAGE_PARTS = ["conversations", "workspaces", "checkpoints", "agents"] as const;
/** In bytes, before the browser's own compression and overhead. */
export type StorageBreakdown = Record<(typeof STORAGE_PARTS)[number], number>;

export const backupCommands = {
  /** Replaces all that is stored. Each tab hears `restored`, and must load again. */
  "backup.restore": takes(z.object({ bytes, passphrase: z.string().optional() })).returns(),
};

export const backupQueries = {
  "backup.create": takes(
    z.object({
      passphrase: z
        .string()
        .min(
          MIN_PASSPHRASE_LENGTH,
          `A passphrase has at least ${MIN_PASSPHRASE_LENGTH} characters.`,
        )
        .optional(),
      preferences: preferencesSchema.default({}),
    }),
  ).returns<Backup>(),
  "backup.label": takes(z.object({ bytes })).returns<BackupLabel>(),
  "storage.breakdown": takes(z.object({})).returns<StorageBreakdown>(),
};
