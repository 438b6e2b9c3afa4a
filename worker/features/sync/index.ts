import type { Feature, FeatureHost } from "../../feature.ts";
import { documents } from "./documents/index.ts";
import { keys } from "./documents/keys/index.ts";
import { schedulePosts } from "./documents/schedules/index.ts";
import { drive } from "./drive/index.ts";
import { answers } from "./answers.ts";
import { handover } from "./handover/index.ts";
import { Hub } from "./hub.ts";
import type { SyncPart } from "./part.ts";
import { conversations } from "./sessions/index.ts";

/** Collections send in the order in which their parts are listed. */
const PARTS: SyncPart[] = [
  // Agents come ahead of the conversations that need them.
  documents,
  keys,
  schedulePosts,
  conversations,
  drive,
  handover,
];

const hubs = new WeakMap<FeatureHost, Hub>();

function hubOf(host: FeatureHost): Hub {
  const hub = hubs.get(host) ?? new Hub(host);
  hubs.set(host, hub);
  return hub;
}

/** Keeps a group of devices alike. The first feature runs the space, and the rest are its parts. */
export const SYNC_FEATURES: ((host: FeatureHost) => Feature)[] = [
  (host): Feature => answers(hubOf(host)),
  ...PARTS.map((part) => (host: FeatureHost) => part(hubOf(host), host)),
];
