import { z } from "zod";
import { takes } from "./operation.ts";
import { inProject } from "./place.ts";

const SEARCH_PROVIDERS = ["searxng", "tavily"] as const;
export type SearchProvider = (typeof SEARCH_PROVIDERS)[number];

export const searchServiceSchema = z
  .object({
    provider: z.enum(SEARCH_PROVIDERS, `expected one of ${SEARCH_PROVIDERS.join(", ")}`),
    base_url: z
      .url({
        protocol: /^https?$/,
        error: "expected an address that starts with http:// or https://",
      })
      .optional(),
    api_key: z
      .string("expected a key in quotes")
      .trim()
      .regex(/^[!-~]+$/, "expected a key without spaces or accents")
      .optional(),
  })
  .refine(({ provider, base_url }) => provider !== "searxng" || base_url, {
    path: ["base_url"],
    error: "expected the address of a SearXNG server",
  });
export type SearchService = z.output<typeof searchServiceSchema>;

export interface WebSettings {
  asks: boolean;
  search?: Omit<SearchService, "api_key"> & { hasKey: boolean };
}

export const webCommands = {
  "web.setAsking": takes(inProject.extend({ asks: z.boolean() })).returns(),
  /** Without a key, the stored one stays as long as the service does. */
  "web.setSearch": takes(inProject.extend({ search: searchServiceSchema.optional() })).returns(),
  /** Makes one search, and gives the number of results. */
  "web.trySearch": takes(inProject).returns<number>(),
};

export const webQueries = {
  "web.settings": takes(inProject).returns<WebSettings>(),
};
