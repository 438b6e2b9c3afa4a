import { basePath } from "../../app/base-path.ts";

const PROBE_MS = 3000;

export const appAddress = (): string => location.origin + basePath.slice(0, -1);

/** The relay that is served with the app, which a static host lacks, and how others reach both. */
export async function findOwnRelay(): Promise<{ address: string; publicUrl?: string } | undefined> {
  try {
    const signal = AbortSignal.timeout(PROBE_MS);
    const response = await fetch(`${appAddress()}/relay/health`, { signal, cache: "no-store" });
    const { service, publicUrl } = (await response.json()) as Record<string, unknown>;
    if (service !== "floe-relay") return undefined;
    const isUsable = typeof publicUrl === "string" && /^https?:\/\//.test(publicUrl);
    return { address: appAddress(), publicUrl: isUsable ? publicUrl : undefined };
  } catch {
    return undefined;
  }
}

/** The app needs HTTPS anywhere but on loopback, and a page on HTTPS can open only `wss`. */
export function reachesPhones(...addresses: string[]): boolean {
  return addresses.every((address) => {
    const { protocol, hostname } = new URL(address);
    const isLoopback = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/.test(hostname);
    return /^(https|wss):$/.test(protocol) && !isLoopback;
  });
}
