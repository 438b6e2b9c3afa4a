import type { Feature, FeatureHost } from "../../../feature.ts";
import { MAX_BACKUP_BYTES } from "../../../protocol/client/backup.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { isWithin } from "../../../protocol/paths.ts";
import { contentsOf, type StoredEntry } from "../../../protocol/stored-data.ts";
import { HOME_DEVICE, SYNC_STATE } from "../../../state/layout.ts";
import { Breakdown } from "./breakdown.ts";
import { tooLargeToBackUp } from "./label.ts";
import { withoutHomes } from "./without-homes.ts";

/** The paired runners know this device by a key that cannot leave it. */
const isOfThisDevice = ({ path }: StoredEntry): boolean => isWithin(path, "/.floe");

/** Backs up, restores and measures a browser's storage. `alone` keeps imports out meanwhile. */
export function backups(
  host: FeatureHost,
  alone: <Value>(work: () => Promise<Value>) => Promise<Value>,
): Pick<Feature, "commands" | "queries"> {
  const { wholeStore, sessions, files, clock } = host;
  if (!wholeStore) return {};
  const breakdown = new Breakdown(host.store);

  return {
    queries: {
      "storage.breakdown": async () => breakdown.measure(await wholeStore.index()),

      "backup.label": async ({ bytes }) => (await import("./file.ts")).readLabel(bytes),

      async "backup.create"({ passphrase, preferences }) {
        const { writeBackup } = await import("./file.ts");
        const { withoutSecrets } = await import("./without-secrets.ts");
        const sizes = [...contentsOf(await wholeStore.index()).values()];
        if (sizes.reduce((sum, size) => sum + size, 0) > MAX_BACKUP_BYTES) throw tooLargeToBackUp();
        // On a full disk an import cannot be taken back, and a backup matters most.
        const stored = await alone(() => wholeStore.read()).catch(() => wholeStore.read());
        const entries = stored.entries.filter((entry) => !isOfThisDevice(entry));
        const all = { ...stored, entries, preferences };
        const { contents, ...notes } = passphrase
          ? { contents: all, masked: [], leftOut: [] }
          : await withoutSecrets(all);
        return { ...notes, bytes: await writeBackup(contents, clock.now(), passphrase) };
      },
    },

    commands: {
      async "backup.restore"({ bytes, passphrase }) {
        const { readBackup } = await import("./file.ts");
        const { preferences, ...data } = await readBackup(bytes, passphrase);
        await alone(async () => {
          const own = (await wholeStore.index()).entries.filter(
            (entry) => isOfThisDevice(entry) && !isWithin(entry.path, SYNC_STATE),
          );
          for (const entry of own) {
            if (entry.kind === "file")
              data.contents.set(entry.content, await files.read(entry.path));
          }
          if (sessions.all.some(({ isWorking }) => isWorking)) {
            throw new FloeError("busy", "An agent is working. Stop it, or wait for it to finish.");
          }
          const entries = [...data.entries.filter((entry) => !isOfThisDevice(entry)), ...own];
          const hasSynced = own.some(({ path }) => path === HOME_DEVICE);
          const restored = hasSynced ? data : withoutHomes(data, clock.now());
          await wholeStore.replace({ ...restored, entries });
        });
        host.announce({ type: "restored", preferences });
      },
    },
  };
}
