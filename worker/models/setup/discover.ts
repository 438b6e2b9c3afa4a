import type { ModelFetch } from "../../ports.ts";
import type { ModelFacts, Probe } from "../../protocol/client/models.ts";
import type { ModelFailure } from "../../protocol/model.ts";
import { accessHeaders } from "../endpoint.ts";
import { answerFailure, connectionFailure, modelFailure } from "../failures.ts";
import type { Platform } from "../transport.ts";
import { type ListingPage, readListingPage } from "./listing.ts";
import type { Access } from "./resolve.ts";

/** Long enough to answer the browser's question about the local network. */
const TIMEOUT_MS = 30_000;
const MAX_PAGES = 50;
/** Several times the largest list known; a wrong address may serve a download. */
const MAX_PAGE_LENGTH = 16 * 1024 * 1024;

/** Asks an endpoint for all pages of its model list. */
export async function discoverModels(
  access: Access,
  { fetch, clock }: Platform,
): Promise<Probe<ModelFacts[]>> {
  const ended = new AbortController();
  void clock.sleep(TIMEOUT_MS, ended.signal).then(() => ended.abort());
  try {
    return await readAllPages(access, (url, init) => fetch(url, { ...init, signal: ended.signal }));
  } catch (thrown) {
    const error = ended.signal.aborted
      ? modelFailure("timeout", `The model list did not arrive in ${TIMEOUT_MS / 1000} seconds.`)
      : connectionFailure(thrown, access.apiKey);
    return { ok: false, error };
  } finally {
    ended.abort();
  }
}

async function readAllPages(access: Access, fetch: ModelFetch): Promise<Probe<ModelFacts[]>> {
  const found = new Map<string, ModelFacts>();
  let query: ListingPage["next"] = {};
  for (let count = 0; query && count < MAX_PAGES; count++) {
    const page = await readPage(access, query, fetch);
    if ("code" in page) return { ok: false, error: page };
    for (const model of page.models) found.set(model.id, model);
    query = page.next;
  }
  return { ok: true, value: [...found.values()] };
}

async function readPage(
  { clientType, baseUrl, apiKey }: Access,
  query: Record<string, string>,
  fetch: ModelFetch,
): Promise<ListingPage | ModelFailure> {
  const url = new URL(`${baseUrl}/${clientType === "ollama" ? "api/tags" : "models"}`);
  url.search = new URLSearchParams(query).toString();
  const response = await fetch(url, {
    headers: accessHeaders(clientType, apiKey),
    redirect: "manual",
  });
  const { status, headers } = response;
  if (response.type === "opaqueredirect" || (status >= 300 && status < 400)) {
    return modelFailure("wrong_endpoint", "The address redirects. Use the one that it leads to.");
  }
  const body = await readBounded(response);
  const page = response.ok ? readListingPage(body) : undefined;
  return page ?? answerFailure({ status, headers, body }, apiKey);
}

async function readBounded({ body }: Response): Promise<string> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (reader && text.length <= MAX_PAGE_LENGTH) {
    const { done, value } = await reader.read();
    if (done) break;
    text += value;
  }
  return text;
}
