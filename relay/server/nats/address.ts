import type { NodeConnectionOptions } from "@nats-io/transport-node";

/** Reads `nats://` or `tls://` addresses, which may hold `user:password@` or `token@`. */
export function readAddresses(addresses: string[]): NodeConnectionOptions {
  const urls = addresses.map((address) => {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (url?.hostname && /^(nats|tls):$/.test(url.protocol)) return url;
    // Not quoted, since it may hold a password.
    throw new Error("A NATS address looks like nats://HOST:4222 or tls://USER:PASSWORD@HOST:4222.");
  });
  const named = urls.find((url) => url.username);
  const [user, pass] = [named?.username, named?.password].map((part) =>
    decodeURIComponent(part ?? ""),
  );
  return {
    servers: urls.map((url) => url.host),
    ...(urls.some((url) => url.protocol === "tls:") && { tls: {} }),
    ...(named && (pass ? { user, pass } : { token: user })),
  };
}
