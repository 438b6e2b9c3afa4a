// Who may ask at all: the checks that come before any credential.
import { isIP } from "node:net";
import { Guard } from "../guard.ts";
import { Refusal } from "./errors.ts";

export interface Address {
  /** What the server listens on. */
  host: string;
  /** The origin at which a proxy or tunnel shows it. */
  publicUrl?: string;
}

/** Stops DNS rebinding, which needs a name. A number is safe where the server listens widely. */
export function requireKnownHost({ host, publicUrl }: Address, asked = ""): void {
  if (new Guard(publicUrl).allowsHost(asked)) return;
  const name = asked.toLowerCase().replace(/:\d+$|[[\]]/g, "");
  const isEveryAddress = host === "0.0.0.0" || host === "::";
  if (name === host.toLowerCase() || (isEveryAddress && isIP(name) !== 0)) return;
  const advice = "Start it with --public-url to use another name.";
  throw new Refusal(
    403,
    "host_forbidden",
    `This server answers only to its own address. ${advice}`,
  );
}

/** Cookies ignore ports, so a page from another port of this machine is a stranger too. */
export function requireOwnOrigin({ publicUrl }: Address, host = "", origin?: string): void {
  const isPublicHost = publicUrl !== undefined && new URL(publicUrl).host === host.toLowerCase();
  const own = [publicUrl, isPublicHost ? publicUrl : `http://${host.toLowerCase()}`];
  if (origin === undefined || own.includes(origin)) return;
  throw new Refusal(403, "origin_forbidden", "A page from another origin may not use this API.");
}
