import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import { FloeError } from "../../worker/protocol/failure.ts";
import { isPrivateHost } from "../../worker/protocol/private-address.ts";
import type { SendWeb } from "../../worker/protocol/web.ts";
import { codeOf } from "./disk-error.ts";
import { sendHttp } from "./http-request.ts";

const KEPT_HEADERS = ["content-type", "location"];

/** Unlike `fetch`, it lets us check the very addresses that it connects to. */
export const sendWeb: SendWeb = async ({ url, method, headers, body, mayBePrivate }, signal) => {
  const address = new URL(url);
  const { hostname, host } = address;
  if (!mayBePrivate && isPrivateHost(hostname)) throw refusal(host);
  const checked = mayBePrivate ? lookup : publicOnly(lookup);

  // A pooled connection would skip the check.
  const request = { method, headers, body, signal, lookup: checked, agent: false };
  try {
    return await sendHttp(address, request, (name) => KEPT_HEADERS.includes(name));
  } catch (thrown) {
    if (thrown instanceof FloeError) throw thrown;
    throw new FloeError("network", `${host} cannot be reached (${codeOf(thrown) ?? "no answer"}).`);
  }
};

/** Fails for a name that has any private address. */
export function publicOnly(resolve: LookupFunction): LookupFunction {
  return (name, options, done) =>
    resolve(name, options, (error, found, family) => {
      if (error) return done(error, found, family);
      const addresses = typeof found === "string" ? [found] : found.map((one) => one.address);
      done(addresses.some(isPrivateHost) ? refusal(name) : null, found, family);
    });
}

function refusal(host: string): FloeError {
  return new FloeError("private_address", `${host} is a private address.`);
}
