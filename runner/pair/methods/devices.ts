import type { Caller, Methods } from "../caller.ts";
import type { Devices } from "../devices.ts";

/** The runner sees a revocation on disk and acts on it, as it does for `floe devices revoke`. */
export function deviceMethods(
  caller: Caller,
  devices: Devices,
  isConnected: (id: string) => boolean,
): Methods<"device"> {
  return {
    "device.list": async () =>
      (await devices.list())
        .filter((device) => !device.isRevoked)
        .map(({ id, name, rights, lastSeenAt }) => ({
          ...{ id, name, rights, lastSeenAt },
          isConnected: isConnected(id),
          isCaller: id === caller.id,
        })),
    "device.rename": async ({ id, name }) => devices.rename((await devices.find(id)).id, name),
    "device.revoke": async ({ id }) => devices.revoke((await devices.find(id)).id),
    async "device.unknown"({ keys }) {
      const known = await devices.list();
      return keys.filter((key) => !known.some((device) => device.key === key));
    },
    "device.leave": () => devices.revoke(caller.id),
  };
}
