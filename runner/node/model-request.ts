import type { ModelFetch } from "../../worker/index.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import { codeOf } from "./disk-error.ts";
import { sendHttp } from "./http-request.ts";

const CERTIFICATE_CODE = /CERT|UNABLE_TO_VERIFY/;
/** What OpenSSL makes of an answer in plain HTTP. */
const NOT_TLS = /wrong version number|packet length too long/;

/**
 * Node's `fetch` gives up after five minutes of silence, whatever the settings say, and a local
 * model can read a prompt for longer. It also copies each request's body several times.
 */
export const fetchModel: ModelFetch = (url, { method, headers, body, signal }) =>
  sendHttp(new URL(url), { method, headers, body, signal }).catch((thrown: unknown) => {
    // A host with several addresses fails with one error for each, and no message of its own.
    const cause: unknown = thrown instanceof AggregateError ? thrown.errors[0] : thrown;
    const problem = cause instanceof Error && tlsProblem(cause, new URL(url).host);
    throw problem ? new FloeError("wrong_endpoint", problem) : cause;
  });

/** Another try would not mend these. */
function tlsProblem(error: Error, host: string): string | undefined {
  if (NOT_TLS.test(error.message)) return `${host} does not speak HTTPS. Try http:// instead.`;
  if (!CERTIFICATE_CODE.test(codeOf(error) ?? "")) return undefined;
  const advice = "If it is your own, name its PEM file in NODE_EXTRA_CA_CERTS.";
  return `The certificate of ${host} is not trusted (${error.message}). ${advice}`;
}
