import { fromText } from "../../../relay/link/bytes.ts";
import { readInvitation } from "../../../relay/link/invitation.ts";
import type { Files, LinkPorts } from "../../ports.ts";
import { Audience } from "../../protocol/audience.ts";
import type { DevicesTopic, RunnerView } from "../../protocol/client/devices.ts";
import { digestOf } from "../../protocol/digest.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";
import { asFloeError, BRIEF_WAIT_MS, Connection, notPaired } from "./connection.ts";
import { readRunners, type RunnerRecord, writeRunners } from "./register.ts";

const ID_LENGTH = 12;

/** The runners that this device has paired with. */
export class Runners {
  readonly #audience = new Audience<DevicesTopic["event"]>();
  /** One that was unpaired stays here, so that its sessions work again if it is paired again. */
  readonly #connections = new Map<string, Connection>();
  readonly #paired = new Set<Connection>();
  #pairing?: { cancelled: AbortController; code?: string };
  #deviceKey?: Promise<Uint8Array>;
  readonly #inTurn = oneAtATime();
  #saved = "";

  constructor(
    private readonly files: Files,
    private readonly ports: LinkPorts,
  ) {}

  get all(): Connection[] {
    return [...this.#paired];
  }

  async load(): Promise<void> {
    const records = await readRunners(this.files);
    this.#saved = JSON.stringify(records);
    for (const record of records) this.#connect(record);
  }

  subscribe(listener: (event: DevicesTopic["event"]) => void, signal: AbortSignal): void {
    this.#audience.join(listener, signal);
    this.#publish();
  }

  /** Every call on it fails if the runner is not paired. */
  connectionTo(id: string): Connection {
    const known = this.#connections.get(id);
    if (known) return known;
    const stranger = { id, name: "The runner", key: "", relay: "", room: "" };
    const connection = new Connection({ ...stranger, rights: [], deleted: [] }, () =>
      this.#noteChange(),
    );
    this.#connections.set(id, connection);
    return connection;
  }

  paired(id: string): Connection {
    const connection = this.#connections.get(id);
    if (connection && this.#paired.has(connection)) return connection;
    throw notPaired();
  }

  async pair(link: string, name: string): Promise<RunnerView> {
    this.cancelPairing();
    const pairing = (this.#pairing = { cancelled: new AbortController(), code: undefined });
    const { signal } = pairing.cancelled;
    try {
      const { relay, room, secret } = readInvitation(link);
      const { acceptInvitation } = await import("../../../relay/link/guest.ts");
      const secretKey = await this.#key();
      const onCode = (code: string): void => {
        Object.assign(pairing, { code });
        this.#publish();
      };
      const meeting = { ...this.ports, relay, room, secret, secretKey, signal };
      const grant = await acceptInvitation({ ...meeting, name, onCode });
      const id = (await digestOf(fromText(grant.key))).slice(0, ID_LENGTH);
      const { description, deleted } = this.connectionTo(id).record;
      const connection = this.#connect({ ...grant, id, relay, room, description, deleted });
      await this.#save();
      // Its folders are worth a short wait, but the pairing holds without them.
      await attempt(() => connection.catchUp(AbortSignal.timeout(BRIEF_WAIT_MS)));
      return viewOf(connection);
    } catch (thrown) {
      throw signal.aborted
        ? new FloeError("cancelled", "Pairing was cancelled.")
        : asFloeError(thrown);
    } finally {
      if (this.#pairing === pairing) this.#pairing = undefined;
      this.#publish();
    }
  }

  cancelPairing(): void {
    this.#pairing?.cancelled.abort();
  }

  async rename(id: string, name: string): Promise<void> {
    this.paired(id).record.name = name;
    this.#publish();
    await this.#save();
  }

  async unpair(id: string): Promise<{ revoked: boolean }> {
    const connection = this.paired(id);
    const left = await attempt(() => connection.call("device.leave", {}));
    this.#paired.delete(connection);
    connection.close();
    await this.#save();
    // The runner may shut the device out before its answer is on the way.
    return { revoked: left.ok || left.error.code === "revoked" };
  }

  /** What fails to be stored now is stored with the next change. */
  #noteChange(): void {
    this.#publish();
    this.#save().catch(() => {});
  }

  #connect(record: RunnerRecord): Connection {
    const connection = this.connectionTo(record.id);
    connection.record = record;
    this.#paired.add(connection);
    connection.open(this.ports, this.#key());
    return connection;
  }

  #key(): Promise<Uint8Array> {
    this.#deviceKey ??= this.ports.deviceKey().catch((thrown: unknown) => {
      this.#deviceKey = undefined;
      throw thrown;
    });
    return this.#deviceKey;
  }

  #save(): Promise<void> {
    return this.#inTurn(async () => {
      const records = this.all.map(({ record }) => record);
      const text = JSON.stringify(records);
      if (text !== this.#saved) await writeRunners(this.files, records);
      this.#saved = text;
    });
  }

  #publish(): void {
    const runners = this.all.map(viewOf);
    this.#audience.tell({ type: "devices", runners, code: this.#pairing?.code });
  }
}

function viewOf({ record, status }: Connection): RunnerView {
  const { id, name, rights, description } = record;
  const { folders = [], confined = false } = description ?? {};
  const relay = { relay: new URL(record.relay).host, relayAddress: record.relay };
  return { id, name, ...relay, status, rights, folders, confined };
}
