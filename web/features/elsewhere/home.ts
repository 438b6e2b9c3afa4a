import { type Accessor, createMemo } from "solid-js";
import { createStore, reconcile } from "solid-js/store";
import type { Right } from "../../../worker/protocol/client/devices.ts";
import type { HomesTopic, HomeView } from "../../../worker/protocol/client/homes.ts";
import type { Client } from "../../../worker/protocol/client/index.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";

/** `gone` is a device that is no member any more, and `here` this one, to which it is moving. */
export type Home = HomeView | (Pick<HomeView, "name" | "rights"> & { state: "gone" | "here" });

type Homes = Partial<HomesTopic["event"]>;

const subscribed = new WeakMap<Client, Homes>();

/** One subscription serves every row and button, from the first session with a home elsewhere. */
export function homesOf(client: Client): Homes {
  const known = subscribed.get(client);
  if (known) return known;
  const [homes, setHomes] = createStore<Homes>({});
  subscribed.set(client, homes);
  client.subscribe({ name: "homes" }, (event) => setHomes(reconcile(event)));
  return homes;
}

/** The device that a session runs on, unless it is this one. */
export function useHome(sessionId: Accessor<string | undefined>): Accessor<Home | undefined> {
  const { client, sessions } = useEngine();
  const home = createMemo((): Home | undefined => {
    const session = sessions.get(sessionId() ?? "");
    if (!session?.elsewhere) return undefined;
    const { self, homes } = homesOf(client);
    if (!homes) return undefined;
    const device = session.home?.device;
    if (device === self) return { state: "here", name: t.elsewhere.thisDevice, rights: [] };
    const gone = { state: "gone", name: t.elsewhere.otherDevice, rights: [] } satisfies Home;
    return homes.find(({ id }) => id === device) ?? gone;
  });
  return home;
}

export function isOutOfReach(home: Home | undefined): boolean {
  return home?.state === "away" || home?.state === "refused" || home?.state === "gone";
}

/** Another member's conversation takes full access. */
export function mayDelete(home: Home | undefined): boolean {
  return !home || home.state === "gone" || home.state === "here" || home.rights.includes("shell");
}

export function mayTakeBack(home: Home, { handover }: SessionSummary): boolean {
  const isMoving = handover !== undefined && !handover.error;
  return home.state === "online" && home.rights.includes("shell") && !isMoving;
}

export interface Objections {
  /** Why this device cannot do what takes `right`, at present. */
  now(right: Right): string | undefined;
  /** As `now`, for what waits out a short absence of the home: an answer, or Stop. */
  soon(right: Right): string | undefined;
}

export function useObjections(sessionId: Accessor<string | undefined>): Objections {
  const home = useHome(sessionId);
  const say = t.elsewhere.objections;

  function soon(right: Right): string | undefined {
    const known = home();
    if (known?.state === "refused") return known.message;
    if (known?.state === "gone" || known?.state === "here") return say[known.state];
    if (!known || known.rights.includes(right)) return undefined;
    return known.rights.includes("chat") ? say.noShell : say.viewOnly;
  }

  function now(right: Right): string | undefined {
    const known = home();
    return soon(right) ?? (known?.state === "away" ? say.away(known.name) : undefined);
  }

  return { now, soon };
}
