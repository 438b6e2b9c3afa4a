import type { Member } from "../../../worker/protocol/client/sync.ts";
import { FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import type { Caller, Methods } from "../caller.ts";
import type { Resident } from "../spaces/resident.ts";
import type { Machine } from "./index.ts";

export function spaceMethods(caller: Caller, machine: Machine): Methods<"space"> {
  const { spaces, devices, name } = machine;

  /** A device of the runner's has no say in a space that is another's. */
  async function asMember(space: string): Promise<{ resident: Resident; members: Member[] }> {
    const resident = await spaces.get(space);
    const members = unwrap(await resident.client.query("handover.members", {}));
    const { key } = await devices.find(caller.id);
    if (members.some((member) => member.key === key)) return { resident, members };
    throw new FloeError("not_allowed", "This device does not sync with the runner.");
  }

  return {
    async "space.apply"({ space }) {
      const { client } = await spaces.join(space);
      return unwrap(await client.query("sync.applicant", { name, kind: "runner" }));
    },

    async "space.enter"({ space, welcome }) {
      const { client } = await spaces.get(space);
      unwrap(await client.submit("sync.enter", { welcome }));
      unwrap(await client.submit("sync.now", {}));
    },

    async "space.equip"({ space, kit }) {
      const { resident } = await asMember(space);
      const { projectId } = kit.agent;
      const approvals = kit.approves.map(({ kind, key }) => ({ projectId, kind, key }));
      // First, so that no approval stands without a device to answer for it.
      await resident.charter.appoint(caller.id, approvals);
      await resident.hideKeys();
      unwrap(await resident.client.submit("handover.unpack", kit));
    },

    async "space.sponsor"({ space, folder, ...tenancy }) {
      const { resident } = await asMember(space);
      if (folder !== undefined) await caller.files.resolve(folder);
      await resident.charter.sponsor(tenancy, caller.id);
    },

    async "space.introduce"({ space, member: id }, _exchange, granted) {
      const member = (await asMember(space)).members.find((one) => one.id === id);
      if (member?.kind !== "browser") {
        throw new FloeError("bad_input", "No such browser syncs with this device.");
      }
      const rights = member.rights.filter((right) => granted.includes(right));
      const device = await devices.introduce(
        { key: member.key, name: member.name, rights },
        caller.id,
      );
      if (device) machine.report(device, "introduced");
    },
  };
}
