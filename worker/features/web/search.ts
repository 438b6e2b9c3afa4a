// The search services: how each is asked, and what its refusals mean.
import { z } from "zod";
import type { SearchProvider, SearchService } from "../../protocol/client/web.ts";
import { FloeError } from "../../protocol/failure.ts";
import type { SendWeb, WebRequest } from "../../protocol/web.ts";
import { oneLine } from "../../state/front-matter.ts";
import { decodeText } from "../../state/text.ts";
import { readBody, withinTime } from "../../tools/web/transport.ts";

const MAX_RESULTS = 8;
const SNIPPET_LENGTH = 500;

const answerSchema = z.object({
  results: z.array(
    z.object({
      url: z.string().nullish(),
      title: z.string().nullish(),
      content: z.string().nullish(),
    }),
  ),
});

interface Provider {
  name: string;
  ask(query: string, service: SearchService): Omit<WebRequest, "mayBePrivate">;
  advice: Partial<Record<number, string>>;
}

const PROVIDERS: Record<SearchProvider, Provider> = {
  searxng: {
    name: "SearXNG",
    ask: (q, service) => ({
      url: `${endpointOf(service).href}?${new URLSearchParams({ q, format: "json" }).toString()}`,
      method: "GET",
      headers: { accept: "application/json" },
    }),
    advice: { 403: "Add json to search.formats in its settings.yml." },
  },
  tavily: {
    name: "Tavily",
    ask: (query, service) => ({
      url: endpointOf(service).href,
      method: "POST",
      headers: {
        "content-type": "application/json",
        authorization: `Bearer ${service.api_key ?? ""}`,
      },
      body: JSON.stringify({ query, max_results: MAX_RESULTS }),
    }),
    advice: { 401: "Its key is missing or wrong." },
  },
};

/** People also paste the address of a page of results. */
export function endpointOf({ base_url = "https://api.tavily.com" }: SearchService): URL {
  const { origin, pathname } = new URL(base_url);
  return new URL(`${origin}${pathname.replace(/(\/search)?\/*$/, "")}/search`);
}

/** One short paragraph for each result. A refusal is not quoted, since it may hold the key. */
export function search(
  query: string,
  service: SearchService,
  send: SendWeb,
  stopped: AbortSignal,
): Promise<string[]> {
  const provider = PROVIDERS[service.provider];
  return withinTime(provider.name, stopped, async (signal) => {
    // The person wrote this address, and the agent cannot change it.
    const response = await send({ ...provider.ask(query, service), mayBePrivate: true }, signal);
    const { status } = response;
    if (!response.ok) {
      const moved = status < 400 ? "It has moved: set its new address." : "";
      const advice = provider.advice[status] ?? (status === 429 ? "Try again later." : moved);
      throw new FloeError("http", `${provider.name} answered HTTP ${status}. ${advice}`.trim());
    }
    const results = resultsOf(decodeText((await readBody(response)).bytes), provider);
    return results
      .filter(({ url }) => url)
      .slice(0, MAX_RESULTS)
      .map(({ title, url, content }) =>
        [title, url, content?.slice(0, SNIPPET_LENGTH)]
          .map((part) => oneLine(part ?? ""))
          .join("\n")
          .trim(),
      );
  });
}

function resultsOf(json: string, { name }: Provider): z.output<typeof answerSchema>["results"] {
  try {
    return answerSchema.parse(JSON.parse(json)).results;
  } catch {
    throw new FloeError("bad_answer", `The answer is not that of ${name}. Check its address.`);
  }
}
