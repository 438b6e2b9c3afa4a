// Where this device's copy of a document lies: in a file, or in a part of a project's settings.
import type { Body } from "../revision.ts";

export interface Copy {
  /** As other devices may have it. Absent if there is no such document here. */
  body?: Body;
  /** Puts `next` in its place, or else says that the copy has changed since it was read. */
  replace(next: Body | undefined, deviceName: string): Promise<boolean>;
}

export interface Place {
  /**
   * Gives nothing for a document that the person keeps to this device. It throws for one that
   * cannot be shared, with the reason.
   */
  read(): Promise<Copy | undefined>;
  /** What others may have of a text that was written for this place. Throws if it is not valid. */
  shareable(bytes: Uint8Array): Uint8Array;
}
