// What tests do at a device of the space rig.
import { unwrap } from "../../../../protocol/failure.ts";
import { decodeText, encodeText } from "../../../../state/text.ts";
import type { Device } from "../../testing/space-rig.ts";

export const AGENT = "/default_project/agents/default_agent";
export const STATE = `${AGENT}/agent_state`;
export const agent = { projectId: "default_project", agentId: "default_agent" };

const located = (path: string) => (path.startsWith("/") ? path : `${STATE}/${path}`);

export const put = (device: Device, path: string, text: string) =>
  device.files.write(located(path), encodeText(text));

export const drop = (device: Device, path: string) => device.files.remove(located(path));

export async function textAt({ files }: Device, path: string) {
  const info = await files.stat(located(path));
  return info && (info.kind === "file" ? decodeText(await files.read(located(path))) : "a folder");
}

export const ask = async (device: Device, name, input = {}) =>
  unwrap(await device.engine.query(name, input));

/** A topic's first event. */
export function glance(device: Device, name) {
  return new Promise<never>((resolve) => {
    const end = device.engine.subscribe({ name }, (event) => {
      resolve(event as never);
      queueMicrotask(() => end());
    });
  });
}

export const conflictsOf = async (device: Device) =>
  (await glance(device, "conflicts"))["conflicts"];

/** Settles for the version that holds `text`, or with the outcome given. */
export async function keep(
  device: Device,
  path: string,
  choice: string | object,
  keepsOthers = false,
) {
  const { versions } = await ask(device, "conflict.get", { path: located(path) });
  const outcome =
    typeof choice === "string"
      ? { kind: "version", id: versions.find(({ text }) => text.includes(choice)).id }
      : choice;
  const seen = versions.map(({ id }) => id);
  return device.sync("conflict.settle", { path: located(path), seen, outcome, keepsOthers });
}

/** The devices change things without hearing of each other, and then meet. */
export async function apart({ devices, settle }, work: () => Promise<unknown>) {
  for (const device of devices) device.goOffline();
  await work();
  for (const device of devices) device.goOnline();
  await settle();
}
