import { LinkError } from "../../../relay/link/error.ts";
import { relayAddress } from "../../../relay/link/invitation.ts";
import type { FeatureHost } from "../../feature.ts";
import { Audience } from "../../protocol/audience.ts";
import type { MemberView, SpaceView, SyncTopic, Welcome } from "../../protocol/client/sync.ts";
import { attempt, type Failure, FloeError } from "../../protocol/failure.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";
import type { Collection } from "./collection.ts";
import { deviceIdOf, linkKeyOf } from "./crypto.ts";
import type { Membership, Surroundings } from "./membership.ts";
import { noSpace, type Space, type Sync } from "./part.ts";
import { forgetMembership, readMembership, writeMembership } from "./stored.ts";

const NOWHERE = { relay: "", relayAddress: "", members: [] };

/** All but this file and its few imports is loaded only once there is a space. */
export const loadCore = (): Promise<typeof import("./membership.ts")> => import("./membership.ts");

/** Where the parts of sync, the clients and the space of the moment meet. */
export class Hub implements Sync {
  readonly audience = new Audience<SyncTopic["event"]>();
  membership?: Membership;
  /** The digits of this device's own joining. */
  code?: string;

  readonly #listeners: (() => void)[] = [];
  readonly #collections = new Map<string, (space: Space) => Promise<Collection>>();
  readonly #online = new Map<string, boolean | undefined>();
  readonly #flags = new Map<string, Failure | undefined>();
  readonly #inTurn = oneAtATime();
  #answer: Surroundings["answer"] = () => (method) => {
    throw new LinkError("unknown_method", `There is no method "${method}".`);
  };
  /** Why the stored membership cannot be used. */
  #fault?: Failure;
  #deviceId?: string;

  constructor(private readonly host: FeatureHost) {
    host.link?.closing?.addEventListener("abort", () => void this.membership?.close());
  }

  get space(): Membership | undefined {
    return this.membership?.signal.aborted ? undefined : this.membership;
  }

  async link(): Promise<Surroundings["link"]> {
    const { link } = this.host;
    if (!link) throw new FloeError("no_link", "This engine cannot reach a relay.");
    return { dial: link.dial, secretKey: await link.deviceKey() };
  }

  async deviceId(): Promise<string> {
    if (!this.host.link) return "local";
    return (this.#deviceId ??= await deviceIdOf(await linkKeyOf((await this.link()).secretKey)));
  }

  nameOf(id: string): string | undefined {
    const { members = [], group } = this.membership ?? {};
    return [...members, ...(group?.roster.known.values() ?? [])].find((one) => one.id === id)?.name;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  collect(name: string, open: (space: Space) => Promise<Collection>): void {
    this.#collections.set(name, open);
  }

  changed(name: string): void {
    if (this.#collections.has(name)) this.space?.running?.replica.changed(name);
  }

  receive(answer: Surroundings["answer"]): void {
    this.#answer = answer;
  }

  setOnline(id: string, online: boolean | undefined): void {
    this.#online.set(id, online);
    this.publish();
  }

  flag(name: string, problem?: Failure): void {
    this.#flags.set(name, problem);
    this.publish();
  }

  async load(): Promise<void> {
    if (!this.host.link) return;
    const loaded = await attempt(async () => {
      const stored = await readMembership(this.host.files);
      if (stored) this.membership = await this.#open(stored);
    });
    if (!loaded.ok) this.#fault = loaded.error;
  }

  ensureSpace(
    founding: { relay: string; name: string; pass?: string },
    { probes = false } = {},
  ): Promise<Space> {
    return this.#inTurn(async () => {
      if (this.space) return this.space;
      const [{ found }, { secretKey }] = await Promise.all([loadCore(), this.link()]);
      const welcome = await found(secretKey, { ...founding, relay: relayAddress(founding.relay) });
      const next = await this.#open(welcome);
      if (probes) await next.probe(welcome);
      return this.#become(next, welcome);
    });
  }

  enter(welcome: Welcome): Promise<void> {
    return this.#inTurn(async () => {
      const next = await this.#open(welcome);
      if (this.space?.self.signingKey === next.self.signingKey) return;
      if (this.space?.id !== next.id) await this.#makeWay();
      await this.#become(next, welcome);
    });
  }

  changeRelay(choice: Pick<Welcome, "relay" | "pass">): Promise<void> {
    return this.#inTurn(async () => {
      const { space } = this;
      if (!space) throw noSpace();
      await space.probe(choice);
      await space.close();
      const welcome = { ...space.group.membership, ...choice };
      this.#start(await this.#open(welcome));
      await writeMembership(this.host.files, welcome);
    });
  }

  /** A device that is alone in its space loses nothing by going to another. */
  checkIsFree(): void {
    if ((this.space?.members.length ?? 0) <= 1) return;
    const advice = "This device already syncs with others. Stop that under Devices first.";
    throw new FloeError("in_space", advice);
  }

  leave(): Promise<boolean> {
    return this.#inTurn(async () => {
      const told = (await this.space?.leave()) ?? true;
      await this.membership?.close();
      await forgetMembership(this.host.files);
      this.#set(undefined);
      return told;
    });
  }

  publish(): void {
    if (this.audience.isEmpty) return;
    const invitation = this.space?.running?.room.invitation;
    this.audience.tell({ type: "sync", space: this.#view(), invitation, code: this.code });
  }

  async #makeWay(): Promise<void> {
    this.checkIsFree();
    await this.space?.leave();
  }

  async #open(welcome: Welcome): Promise<Membership> {
    const { Membership } = await loadCore();
    return Membership.open(welcome, {
      files: this.host.files,
      link: await this.link(),
      openCollections: async (space) => {
        const opened = new Map<string, Collection>();
        for (const [name, open] of this.#collections) opened.set(name, await open(space));
        return opened;
      },
      answer: (member, peer) => this.#answer(member, peer),
      onMembers: () => this.#announce(),
      onStatus: () => this.publish(),
    });
  }

  async #become(next: Membership, welcome: Welcome): Promise<Membership> {
    await this.membership?.close();
    await forgetMembership(this.host.files);
    await writeMembership(this.host.files, welcome);
    return this.#start(next);
  }

  #start(next: Membership): Membership {
    next.start();
    this.#set(next);
    return next;
  }

  #set(membership: Membership | undefined): void {
    this.membership = membership;
    this.#fault = undefined;
    this.#online.clear();
    this.#flags.clear();
    this.#announce();
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
    this.publish();
  }

  #view(): SpaceView | undefined {
    if (this.#fault) return { ...NOWHERE, state: "removed", problems: [this.#fault] };
    if (!this.membership) return undefined;
    const { status, members, self, link } = this.membership;
    if (status.state === "removed") return { ...status, ...NOWHERE };
    const flags = [...this.#flags.values()].filter((flag) => flag !== undefined);
    const views = members.map(({ id, name, kind, rights }): MemberView => {
      return { id, name, kind, rights, isSelf: id === self.id, online: this.#online.get(id) };
    });
    return {
      ...status,
      relay: new URL(link.relay).host,
      relayAddress: link.relay,
      members: views.sort((a, b) => +b.isSelf - +a.isSelf || a.name.localeCompare(b.name)),
      state: flags.length > 0 && status.state !== "offline" ? "attention" : status.state,
      problems: [...status.problems, ...flags],
    };
  }
}
