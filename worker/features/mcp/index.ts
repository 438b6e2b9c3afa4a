import { systemClock } from "../../clock.ts";
import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import type { McpStatus } from "../../protocol/client/mcp.ts";
import { standingNotices } from "../../state/notices.ts";
import { watchAgents } from "../../state/trust-watch.ts";
import {
  entriesInFile,
  examine,
  readEntries,
  runnableOf,
  type SecretHolder,
  secretsOf,
  type Server,
  TRUST_KIND,
} from "./catalogue.ts";
import type { Connection } from "./connection.ts";
import { Keyring } from "../../state/mcp-keyring.ts";
import { Pool } from "./pool.ts";
import { mcpSettings } from "./settings.ts";

/** OpenAI takes 128 tools in all. */
const MAX_TOOLS = 100;

/** Tools from Model Context Protocol servers. */
export function mcp(host: FeatureHost): Feature {
  const pool = new Pool(host);
  const tell = standingNotices("mcp");
  const serversOfTask = new WeakMap<LiveSession, Server[]>();

  async function secretsOfAll(servers: SecretHolder[]): Promise<Record<string, string>> {
    const all = await Promise.all(servers.map((server) => secretsOf(host, server)));
    return Object.fromEntries(all.flatMap((secrets) => Object.entries(secrets)));
  }

  return {
    ...watchAgents(host, TRUST_KIND, async (agent) =>
      (await readEntries(host, agent)).entries.map((entry) => runnableOf(agent, entry)),
    ),
    ...mcpSettings(host, pool),

    runnables: {
      kind: TRUST_KIND,
      inFile: (agent, { path, text }) =>
        entriesInFile(path, text).map((entry) => runnableOf(agent, entry)),
    },

    async tools(session, stopped) {
      const { projectId, agentId, frozenState } = session.journal.summary;
      const agent = { projectId, agentId, frozenState };
      const { entries, problems } = await readEntries(host, agent);
      const servers = await Promise.all(entries.map((entry) => examine(host, agent, entry)));
      serversOfTask.set(session, servers);
      const ready = servers.flatMap(({ config, ...server }) =>
        config && !server.obstacle ? [{ ...server, config }] : [],
      );
      const connections = pool.connectionsOf(session, ready);
      await Promise.all(connections.map((connection) => awaitBriefly(connection, stopped)));

      const tools = connections.flatMap((connection) => connection.tools);
      if (stopped.aborted) return tools;
      const tooMany = `Only the first ${MAX_TOOLS} of ${tools.length} MCP tools are offered. List those that you need under “tools”.`;
      tell(session, [
        ...problems,
        ...servers.flatMap(({ entry, obstacle }) =>
          obstacle ? noticesOf(entry.name, obstacle) : [],
        ),
        ...connections.flatMap(({ server, status }) => noticesOf(server.entry.name, status)),
        ...(tools.length > MAX_TOOLS ? [tooMany] : []),
      ]);
      return tools.slice(0, MAX_TOOLS);
    },

    secrets: (session) => secretsOfAll(serversOfTask.get(session) ?? []),

    async storedSecrets(agent) {
      const { entries } = await readEntries(host, agent);
      // The keyring outlasts an entry that was removed or broken by hand.
      const kept = [...(await new Keyring(host.files, agent).all()).keys()];
      return secretsOfAll([
        ...kept.map((name) => ({ agent, entry: { name, written: {} }, values: new Map() })),
        ...(await Promise.all(entries.map((entry) => examine(host, agent, entry)))),
      ]);
    },

    onTaskEnd: (session) => pool.afterTask(session),
    onLeave: (session) => pool.release(session),
    onDelete: (session) => pool.release(session),
  };
}

/** A slow server goes on connecting, but holds up only one task. */
async function awaitBriefly(connection: Connection, stopped: AbortSignal): Promise<void> {
  if (connection.isRefreshing || stopped.aborted) return;
  const over = new AbortController();
  const { connectTimeoutMs } = connection.server.config;
  const limit = systemClock.sleep(connectTimeoutMs, AbortSignal.any([stopped, over.signal]));
  await Promise.race([connection.refresh(), limit]);
  over.abort();
}

function noticesOf(name: string, { state, detail = "", tools = [] }: McpStatus): string[] {
  const server = `The MCP server “${name}”`;
  switch (state) {
    case "off":
      return [];
    case "connecting":
      return [`${server} is slow to answer. If it does, its tools join after a compaction.`];
    case "connected":
      return tools.flatMap((tool) =>
        tool.problem
          ? [`The MCP tool “${tool.name}” of “${name}” is left out. ${tool.problem}`]
          : [],
      );
    default:
      return [`${server} is skipped. ${detail}`];
  }
}
