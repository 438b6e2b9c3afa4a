import type { Member } from "./sync.ts";

/** How this device stands with another that may be the home of sessions. */
export type Reach =
  | { state: "connecting" | "online" }
  /** With `isOwnFault`, it is this device that cannot reach the relay. */
  | { state: "away"; isOwnFault?: boolean }
  /** It is there, but does not serve this device. */
  | { state: "refused"; message: string };

/** `rights` are what that device lets this one do, as it last said. */
export type HomeView = Reach & Pick<Member, "id" | "name" | "kind" | "rights">;

/** The other members of the space. It is sent whole, at once and on each change. */
export interface HomesTopic {
  key: unknown;
  event: { type: "homes"; self?: string; homes: HomeView[] };
}
