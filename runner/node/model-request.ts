import type { ModelFetch } from "../../worker/ports.ts";
import { sendHttp } from "./http-request.ts";

/**
 * Node's `fetch` gives up after five minutes of silence, whatever the settings say, and a local
 * model can read a prompt for longer. It also copies each request's body several times.
 */
export const fetchModel: ModelFetch = (url, { method, headers, body, signal }) =>
  sendHttp(new URL(url), { method, headers, body, signal }).catch((thrown: unknown) => {
    // A host with several addresses fails with one error for each, and no message of its own.
    throw thrown instanceof AggregateError ? thrown.errors[0] : thrown;
  });
