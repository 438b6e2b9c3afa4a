// A session that is kept on several devices is written by one of them, its home.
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

export function foldHome(home: Home | undefined, event: HomeChanged): Home | undefined {
  const { device, epoch } = event;
  if (device === undefined) return undefined;
  return { device, epoch, ...(home && { arriving: true }) };
}

export function homedElsewhere(): FloeError {
  return new FloeError(
    "homed_elsewhere",
    "This conversation lives on another device. Go on there, or continue in a fork.",
  );
}
