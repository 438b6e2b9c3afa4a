import type { Feature, FeatureHost } from "../../feature.ts";
import { FloeError } from "../../protocol/failure.ts";
import type { Space, Sync } from "./part.ts";

export class Hub implements Sync {
  readonly space: Space | undefined;
  readonly feature: Feature = {};
  constructor(readonly host: FeatureHost) {}
  deviceId = (): Promise<string> => Promise.resolve("local");
  nameOf = (): undefined => undefined;
  onChange(): void {}
  collect(): void {}
  changed(): void {}
  receive(): void {}
  setOnline(): void {}
  flag(): void {}
  ensureSpace = (): Promise<Space> => Promise.reject(new FloeError("no_space", "No space."));
}
