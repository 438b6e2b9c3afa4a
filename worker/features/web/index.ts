import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { oneEach } from "../../protocol/one-each.ts";
import {
  type ProjectConfig,
  readProjectConfig,
  updateProjectConfig,
} from "../../state/project-config.ts";
import { endpointOf, search } from "./search.ts";
import { readSearchService, WebTools } from "./tools.ts";
import { senderFor } from "../../tools/web/transport.ts";

type WebConfig = NonNullable<ProjectConfig["web"]>;

/** `fetch_url` and `web_search`. Their settings are in a file that no agent's tools are given. */
export function web(host: FeatureHost): Feature {
  const { files, agent } = host;
  const toolsOf = oneEach((session: LiveSession) => new WebTools(host, session));

  async function update(
    projectId: string | undefined,
    change: (before: WebConfig) => WebConfig,
  ): Promise<void> {
    await updateProjectConfig(files, projectId ?? agent.projectId, (config) => ({
      ...config,
      web: { ...config.web, ...change(config.web ?? {}) },
    }));
  }

  return {
    async tools(session) {
      const { fetchUrl, webSearch } = toolsOf(session);
      const service = await attempt(() =>
        readSearchService(host, session.journal.summary.projectId),
      );
      return service.ok ? [fetchUrl, webSearch] : [fetchUrl];
    },
    judge: (session, call) => toolsOf(session).judge(call),

    commands: {
      "web.setAsking": ({ projectId, asks }) => update(projectId, () => ({ ask: asks })),

      "web.setSearch": ({ projectId, search: next }) =>
        update(projectId, ({ search: before }) => {
          if (next?.provider !== "tavily" || next.api_key) return { search: next };
          // A key goes only to the endpoint that it was given for.
          const isSame = before && endpointOf(before).href === endpointOf(next).href;
          if (isSame && before.api_key) return { search: { ...next, api_key: before.api_key } };
          throw new FloeError("bad_input", "Tavily needs a key.");
        }),

      async "web.trySearch"({ projectId = agent.projectId }) {
        const service = await readSearchService(host, projectId);
        return (await search("ice floe", service, senderFor(host), new AbortController().signal))
          .length;
      },
    },

    queries: {
      async "web.settings"({ projectId = agent.projectId }) {
        const { ask = true, search } = (await readProjectConfig(files, projectId)).web ?? {};
        if (!search) return { asks: ask };
        const { provider, base_url, api_key } = search;
        return { asks: ask, search: { provider, base_url, hasKey: api_key !== undefined } };
      },
    },
  };
}
