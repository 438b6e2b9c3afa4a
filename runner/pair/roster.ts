import type { Handler, Peer } from "../../relay/link/peer.ts";
import type { Right } from "../../relay/link/terms.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import type { Device } from "./devices.ts";
import { type DeviceMethods, handlerOf, type Machine, methodsFor } from "./methods/index.ts";

interface Member {
  device: Device;
  methods: DeviceMethods;
  peers: Set<Peer>;
}

/** The devices that have connected since the runner started. It shuts out each that is revoked. */
export class Roster {
  readonly #members = new Map<string, Member>();
  readonly #machine: Machine;

  constructor(
    machine: Omit<Machine, "isConnected">,
    private readonly signal: AbortSignal,
  ) {
    this.#machine = { ...machine, isConnected: (id) => !!this.#members.get(id)?.peers.size };
    machine.devices.onChange(() => this.#shutOutRevoked());
  }

  readonly admit = async (
    key: string,
    peer: Peer,
  ): Promise<{ rights: Right[]; handle: Handler }> => {
    const { devices } = this.#machine;
    const device = await devices.withKey(key);
    if (!device) throw new FloeError("unpaired", "This device is not paired with the runner.");
    if (device.isRevoked) throw new FloeError("revoked", "The runner has revoked this device.");

    const { id, rights } = device;
    const member = this.#members.get(id) ?? {
      device,
      methods: methodsFor(id, this.#machine),
      peers: new Set(),
    };
    this.#members.set(id, member);
    member.device = device;
    member.peers.add(peer);
    this.#attend(member, "connected");
    void peer.closed.then(() => {
      if (member.peers.delete(peer) && member.peers.size === 0)
        this.#attend(member, "disconnected");
    });
    return { rights, handle: handlerOf(member.methods, rights) };
  };

  /** Makes a device connect again, as it must for new rights to hold. */
  disconnect(key: string): void {
    for (const { device, peers } of this.#members.values()) {
      if (device.key === key) peers.forEach((peer) => peer.close());
    }
  }

  #attend({ device }: Member, event: "connected" | "disconnected"): void {
    if (this.signal.aborted) return;
    this.#machine.report(device, event);
    // The time is only shown, so a full disk must not keep a device out.
    this.#machine.devices.markSeen(device.id).catch(() => {});
  }

  #shutOutRevoked(): void {
    const { devices, jobs } = this.#machine;
    for (const [id, { device, peers }] of this.#members) {
      if (!devices.isRevoked(id)) continue;
      this.#members.delete(id);
      peers.forEach((peer) => peer.close());
      peers.clear();
      void jobs.end((job) => job.device === id, "The device was revoked.");
      this.#machine.report(device, "revoked");
    }
  }
}
