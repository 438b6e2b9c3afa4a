import "fake-indexeddb/auto";
import { trackInBrowser } from "../../../browser/checkpoints.ts";
import { Database } from "../../../browser/database.ts";
import { createBrowserFiles } from "../../../browser/files.ts";
import type { FeatureHost } from "../../../feature.ts";
import { FEATURES } from "../../../host/features.ts";
import { MOUNTED_GROUND, mountGround } from "../../../state/mounts.ts";
import { skills } from "../../skills/index.ts";
import { titles } from "../../titles/index.ts";
import type { DeviceOptions } from "./space-rig.ts";

/** A device on the browser's files and checkpoints, without which no workspace travels. */
export async function browser(more: DeviceOptions = {}) {
  const database = await Database.claim(crypto.randomUUID());
  const openRuntime = (ground) => {
    const { files, checkpoints } = trackInBrowser(database, ground);
    const about = { platform: "test", osVersion: "", shell: "none" };
    const [own, person] = [files, createBrowserFiles(database)].map((one) =>
      mountGround(one, ground),
    );
    return {
      id: "offline",
      about,
      ground: MOUNTED_GROUND,
      files: own,
      filesAsPerson: person,
      checkpoints,
    };
  };
  const seen: { host?: FeatureHost } = {};
  const featureList = [
    // Syncing the library of skills through IndexedDB would cost more than the test does.
    ...FEATURES.filter((one) => one !== titles && one !== skills),
    (host) => ((seen.host = host), {}),
  ];
  return {
    files: createBrowserFiles(database),
    openRuntime,
    ports: { featureList },
    seen,
    ...more,
  };
}
