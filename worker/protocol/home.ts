// A session that is kept on several devices is written by one of them, its home.
import type { SessionSettings } from "./events.ts";
import { FloeError } from "./failure.ts";

/** Names the first home, or is a home's last word, which gives the session to another. */
export interface HomeChanged {
  type: "home_changed";
  /** Without one, the session is again on one device only. */
  device?: string;
  /** Counts the homes, from 1. */
  epoch: number;
}

/** A new home's first word: the files are in place, and the session goes on there. */
export interface HomeSettled {
  type: "home_settled";
  workspace: string;
  runtime: string;
  /** Each store counts its checkpoints by itself. This is one moment, in both counts. */
  checkpoints?: Seam;
}

/** A subagent that begins after a move counts checkpoints as its parent does. */
export interface SeamInherited {
  type: "seam_inherited";
  checkpoints: Seam;
}

export interface Seam {
  /** As the trace counts. */
  carried: number;
  /** As the home's own store does. */
  local: number;
}

export interface Home {
  device: string;
  epoch: number;
  /** It was given the session and has yet to take it up, so nobody writes. */
  arriving?: true;
}

/** What a person can change of a session from any device, also while its home is away. */
export type Labels = Partial<Pick<SessionSettings, "title" | "pinned" | "archived">>;

export function homeAfter({ device, epoch }: HomeChanged): Home | undefined {
  if (device === undefined) return undefined;
  return { device, epoch, ...(epoch > 1 && { arriving: true }) };
}

export function isHomedAt(home: Home | undefined, device: string | undefined): boolean {
  return !home || (home.device === device && !home.arriving);
}

export function homedElsewhere(): FloeError {
  return new FloeError(
    "homed_elsewhere",
    "This conversation lives on another device. Go on there, or continue in a fork.",
  );
}
