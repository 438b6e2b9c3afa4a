import type { End } from "./end.ts";

export interface RoomEvents {
  /** From now on, guests at any relay find the room. */
  onKnown(): void;
  onGuest(guest: End): void;
  /** Its host has opened it again at another relay. */
  onTaken(): void;
}

/** The other relays, for one that is not alone. Rooms and watches end when contact is lost. */
export interface Cluster {
  /** Why they cannot be reached just now. */
  readonly problem?: string;
  /** How many guests are connected across relays, to or from this one. */
  readonly tunnels: number;
  onLost: () => void;
  /** Takes a room from any other relay, and receives its guests until the result is called. */
  offer(room: string, events: RoomEvents): () => void;
  /** Behaves as the room's own socket to a guest would, from the welcome or the refusal on. */
  join(room: string): End;
  /** Hears what other relays announce of a space, until the result is called. */
  watch(space: string, onChange: () => void): () => void;
  announce(space: string): void;
  close(): Promise<void>;
}
