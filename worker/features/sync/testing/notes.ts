// The smallest real collection, for testing replication by itself: files that never change.
// It stands in for all of sync's parts.
import type { FeatureHost } from "../../../feature.ts";
import type { Files } from "../../../ports.ts";
import { decodeText, encodeText } from "../../../state/text.ts";
import { answers } from "../answers.ts";
import type { Collection } from "../collection.ts";
import { Hub } from "../hub.ts";
import { pathsIn } from "../stored.ts";
import { type Device, type DeviceOptions } from "./space-rig.ts";

const namesIn = async (files: Files) =>
  (await pathsIn(files, "/notes")).map((path) => path.slice("/notes/".length));

/** A note named `x.gone` deletes `x`, and one named `x.after.y` needs `y` first. */
function notes(files: Files): Collection {
  let names: string[] = [];
  return {
    async *missing(held) {
      names = await namesIn(files);
      for (const key of names) {
        if (!held.has(key)) yield { key, bytes: await files.read(`/notes/${key}`) };
      }
    },
    async apply({ key, bytes }, signer) {
      const needs = key.split(".after.")[1];
      if (key.startsWith("shell.") && !signer.rights.includes("shell")) return "refused";
      if (needs && !(await files.stat(`/notes/${needs}`))) return "later";
      if (!(await files.stat(`/notes/${key}.gone`))) await store(files, key, bytes);
      names = await namesIn(files);
      return "applied";
    },
    isObsolete: (key) => names.includes(`${key}.gone`),
  };
}

async function store(files: Files, key: string, bytes: Uint8Array) {
  await files.write(`/notes/${key}`, bytes);
  if (key.endsWith(".gone")) await files.remove(`/notes/${key.slice(0, -".gone".length)}`);
}

const hubs = new WeakMap<object, () => Hub>();

export function withNotes(options: DeviceOptions = {}, collections = ["notes"]): DeviceOptions {
  let hub: Hub;
  const feature = (host: FeatureHost) => {
    hub = new Hub(host);
    for (const name of collections) hub.collect(name, async () => notes(host.files));
    return answers(hub);
  };
  return {
    ...options,
    ports: { featureList: [feature] },
    before(device) {
      hubs.set(device, () => hub);
      return options.before?.(device);
    },
  };
}

export const hubOf = (device: Device) => hubs.get(device)();

export async function note(device: Device, key: string, content: string | Uint8Array = key) {
  await store(device.files, key, typeof content === "string" ? encodeText(content) : content);
  hubOf(device).changed("notes");
}

export const notesOn = (device: Device) => namesIn(device.files);
export const textOf = async (device: Device, key: string) =>
  decodeText(await device.files.read(`/notes/${key}`));
