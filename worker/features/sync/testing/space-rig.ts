// Several real engines in one space, on the real relay's code without sockets.
import { onTestFinished } from "vitest";
import { randomBytes } from "../../../../relay/link/bytes.ts";
import { type Right, RIGHTS } from "../../../../relay/link/terms.ts";
import { SimulatedRelay } from "../../../../relay/testing/simulated-relay.ts";
import { MemoryStore } from "../../../host/testing/memory-store.ts";
import { type RigOptions, startRig, until } from "../../../host/testing/rig.ts";
import type { SyncTopic } from "../../../protocol/client/sync.ts";
import { unwrap } from "../../../protocol/failure.ts";
import { createMemoryFiles } from "../../../state/memory-files.ts";

const NAMES = ["laptop", "phone", "tablet", "desktop"];
const MAX_PASSES = 200;

export interface DeviceOptions extends RigOptions {
  name?: string;
  rights?: Right[];
  /** Runs before the device joins. */
  before?(device: Device): unknown;
}

export type Device = Awaited<ReturnType<typeof startDevice>>;

/** A device in no space. After `restart` its fields are the new engine's, `model` too. */
export async function startDevice(
  relay: SimulatedRelay,
  options: DeviceOptions & { name: string },
) {
  const { name, files = createMemoryFiles(), store = new MemoryStore() } = options;
  const key = randomBytes(32);
  let event: SyncTopic["event"];
  let die = () => {};

  /** A dead engine reaches neither the relay nor the storage, as with a closed tab. */
  async function boot(more: RigOptions = {}) {
    const sockets: { close(): void }[] = [];
    const closing = new AbortController();
    let isDead = false;
    const mortal = <Port extends object>(port: Port) =>
      new Proxy(port, {
        get(target, field) {
          const value = target[field];
          if (typeof value !== "function") return value;
          return (...input) => (isDead ? new Promise(() => {}) : value.apply(target, input));
        },
      });
    const dial = (url, events) => {
      if (isDead) return { send() {}, close() {} };
      const socket = relay.dial(name)(url, events);
      sockets.push(socket);
      return socket;
    };
    const link = { ...options.link, dial, deviceKey: async () => key, closing: closing.signal };
    const ports = { ...options.ports, ...more.ports, files: mortal(files), store: mortal(store) };
    const rig = await startRig({ ...options, ...more, files, store, link, ports });
    const unsubscribe = rig.engine.subscribe({ name: "sync" }, (latest) => (event = latest));
    die = () => {
      isDead = true;
      unsubscribe();
      for (const socket of sockets) socket.close();
      closing.abort();
    };
    onTestFinished(die);
    return rig;
  }

  const device = {
    ...(await boot()),
    name,
    deviceId: "",
    isOnline: true,
    view: () => event.space,
    event: () => event,
    async sync(operation, input = {}) {
      return unwrap(await device.engine.submit(operation, input));
    },
    goOffline: () => relay.setOnline(name, (device.isOnline = false)),
    goOnline: () => relay.setOnline(name, (device.isOnline = true)),
    async restart(more?: RigOptions) {
      die();
      Object.assign(device, await boot(more));
    },
  };
  return device;
}

/** Pairs by a link, as a person does. */
export async function invite(inviter: Device, guest: Device, rights: Right[] = [...RIGHTS]) {
  const { fragment } = await inviter.sync("sync.invite");
  const joined = guest.sync("sync.join", {
    link: `https://app.test/pair#${fragment}`,
    name: guest.name,
  });
  await Promise.race([joined, until(() => inviter.event().invitation?.request)]);
  await inviter.sync("sync.answer", { rights });
  await joined;
  guest.deviceId = guest.view().members[0].id;
}

export async function startSpace(
  wanted: number | DeviceOptions[] = 2,
  relay = new SimulatedRelay(1),
) {
  onTestFinished(() => relay.close());
  const devices: Device[] = [];

  /** The first device founds the space, and invites the others. */
  async function add(options: DeviceOptions = {}, inviter = devices[0]) {
    const name = options.name ?? NAMES[devices.length] ?? `device ${devices.length + 1}`;
    const device = await startDevice(relay, { ...options, name });
    await options.before?.(device);
    if (inviter) await invite(inviter, device, options.rights);
    else await device.sync("sync.create", { relay: relay.url, name });
    device.deviceId = device.view().members[0].id;
    devices.push(device);
    return device;
  }

  /** Syncs the members that are online until a whole pass adds nothing to the mailbox. */
  async function settle(among = devices) {
    let failure: unknown = "the devices keep sending";
    for (let pass = 0, calm = 0; pass < MAX_PASSES; pass++) {
      const before = relay.seen.length;
      let isClean = true;
      for (const device of among) {
        if (!device.isOnline || !device.view() || device.view().state === "removed") continue;
        const result = await device.engine.submit("sync.now", {});
        if (result.ok || !["away", "conflict"].includes(result.error.code)) continue;
        [isClean, failure] = [false, result.error.message];
      }
      calm = isClean && relay.seen.length === before ? calm + 1 : 0;
      if (calm === 2) return;
    }
    throw new Error(`The space did not settle: ${failure}`);
  }

  const all = typeof wanted === "number" ? Array.from({ length: wanted }, () => ({})) : wanted;
  for (const options of all) await add(options);
  await settle();
  return { devices, relay, add, settle };
}
