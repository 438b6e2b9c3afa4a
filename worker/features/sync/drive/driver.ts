import type { Handler, Peer } from "../../../../relay/link/peer.ts";
import type { Right } from "../../../../relay/link/terms.ts";
import type { FeatureHost } from "../../../feature.ts";
import type { HomeView } from "../../../protocol/client/homes.ts";
import type { Member } from "../../../protocol/client/sync.ts";
import type { SessionSummary } from "../../../protocol/summary.ts";
import type { Space, Sync } from "../part.ts";
import { Detour } from "./detour.ts";
import { Directory } from "./directory.ts";
import { HomeLink } from "./home-link.ts";
import { serve } from "./serve.ts";

/** Both sides of driving, for as long as this device is in one space. */
export class Driver {
  readonly #links = new Map<string, HomeLink>();
  readonly #guests = new Set<Peer>();
  readonly #directory: Directory;
  readonly #detour: Detour;
  readonly #unsubscribers: ((() => void) | undefined)[];

  constructor(
    private readonly sync: Sync,
    private readonly host: FeatureHost,
    readonly space: Space,
    private readonly onChange: () => void,
  ) {
    this.#directory = new Directory(host, space.self.id, (id) =>
      this.#detour.followers.reconsider(id),
    );
    this.#detour = new Detour(host, this.#directory, this.#links, space.self.rights);
    this.#unsubscribers = [
      host.routing.local.subscribe({ name: "app" }, (event) => this.#directory.note(event)),
      host.link?.onRightsChange?.(() => this.#meetAnew()),
    ];
    host.routing.divert(this.#detour.client);
  }

  get homes(): HomeView[] {
    return [...this.#links.values()].map(({ member: { id, name, kind }, reach, rights }) => ({
      ...{ id, name, kind, rights },
      ...reach,
    }));
  }

  /** Keeps a link to each of the other members, and to no one else. */
  update(): void {
    const others = this.space.members.filter(({ id }) => id !== this.space.self.id);
    for (const [id, { member }] of this.#links) {
      if (!others.some((other) => other.id === id && other.room === member.room)) this.#drop(id);
    }
    for (const member of others) {
      const link = this.#links.get(member.id) ?? this.#open(member);
      link.member = member;
      this.#links.set(member.id, link);
    }
    this.#detour.followers.reconsider();
  }

  receive(member: Member, peer: Peer): Handler {
    this.#guests.add(peer);
    void peer.closed.then(() => this.#guests.delete(peer));
    this.#links.get(member.id)?.retryNow();
    const guest = { name: member.name, rights: () => this.#rightsOf(member) };
    return serve(this.host, guest, (summary) => this.#isOwn(summary));
  }

  close(): void {
    for (const id of this.#links.keys()) this.#drop(id);
    for (const peer of this.#guests) peer.close();
    for (const unsubscribe of this.#unsubscribers) unsubscribe?.();
    this.host.routing.divert(undefined);
  }

  /** Those who are welcome come straight back, and being called on tells one who was refused. */
  #meetAnew(): void {
    for (const peer of this.#guests) peer.close();
    for (const { peer } of this.#links.values()) peer?.close();
  }

  #isOwn(summary: SessionSummary): boolean {
    const home = this.#directory.homeNamedBy(summary);
    return home?.device === this.space.self.id && !home.arriving;
  }

  /** Where the machine has a list of its own, the space can only take rights away. */
  async #rightsOf({ id, key }: Member): Promise<Right[]> {
    const listed = await this.host.link?.rightsOf?.(key);
    const { rights = [] } = this.space.members.find((member) => member.id === id) ?? {};
    return rights.filter((right) => listed?.includes(right) ?? true);
  }

  #open(member: Member): HomeLink {
    const link: HomeLink = new HomeLink(member, this.space, {
      onNews: (event) => {
        if (member.rights.includes("chat")) this.#directory.hear(member.id, event);
      },
      onChange: () => {
        this.sync.setOnline(member.id, presenceOf(link));
        this.#detour.followers.reconsider();
        this.onChange();
      },
    });
    return link;
  }

  #drop(id: string): void {
    this.#links.get(id)?.close();
    this.#links.delete(id);
    this.#directory.forget(id);
    this.sync.setOnline(id, undefined);
  }
}

function presenceOf({ reach }: HomeLink): boolean | undefined {
  if (reach.state === "away") return reach.isOwnFault ? undefined : false;
  return reach.state === "connecting" ? undefined : true;
}
