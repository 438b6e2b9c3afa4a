import type { Feature } from "../feature.ts";
import type {
  Clock,
  Files,
  LinkPorts,
  Models,
  OpenRuntime,
  ShrinkImage,
  TraceStore,
} from "../ports.ts";
import type { RuntimeOffers } from "../protocol/runtime-offers.ts";
import type { AgentRef } from "../state/layout.ts";

/** What sessions are run with. */
export interface Services {
  /** The agent that new sessions belong to. */
  agent: AgentRef;
  store: TraceStore;
  /** The data root. */
  files: Files;
  /** Where the data root is, if it is a real folder. */
  rootPath?: string;
  openRuntime: OpenRuntime;
  /** What `openRuntime` can open, where there is a choice. */
  runtimeOffers?: RuntimeOffers;
  models: Models;
  clock: Clock;
  link?: LinkPorts;
  shrinkImage: ShrinkImage;
  features: Feature[];
}
