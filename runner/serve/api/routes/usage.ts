import {
  addTallies,
  knownCost,
  NO_TALLY,
  type UsageRow,
} from "../../../../worker/protocol/tally.ts";
import { localDay } from "../../../../worker/protocol/usage.ts";
import { PROJECT, route } from "../route.ts";
import {
  type UsageBucket,
  type UsageGroupBy,
  type UsageGroupRow,
  usageQuery,
  usageResponse,
} from "../schemas/usage.ts";

const NAMES: Record<UsageGroupBy, (row: UsageRow) => Pick<UsageGroupRow, "key" | "provider">> = {
  date: ({ at }) => ({ key: localDay(at) }),
  agent: ({ agentId }) => ({ key: agentId }),
  model: ({ model }) => ({ key: model.model_id, provider: model.provider }),
  session: ({ sessionId }) => ({ key: sessionId }),
};

function bucketOf(rows: UsageRow[]): UsageBucket {
  const tally = rows.reduce((sum, row) => addTallies(sum, row.tally), NO_TALLY);
  const { cache_read: cacheRead, cache_write: cacheWrite, output, total } = tally.tokens;
  return {
    ...{ cacheRead, cacheWrite, output, total, requests: tally.requests, errors: tally.errors },
    cost: knownCost(tally) ?? null,
    hasUncosted: tally.unpricedTokens > 0,
  };
}

/** Days come in order, and anything else by its tokens. */
function groupsOf(rows: UsageRow[], by: UsageGroupBy): UsageGroupRow[] {
  const groups = new Map<string, { name: { key: string }; rows: UsageRow[] }>();
  for (const row of rows) {
    const name = NAMES[by](row);
    const group = groups.get(JSON.stringify(name)) ?? { name, rows: [] };
    groups.set(JSON.stringify(name), group);
    group.rows.push(row);
  }
  return [...groups.values()]
    .map((group) => ({ ...group.name, ...bucketOf(group.rows) }))
    .sort((a, b) => (by === "date" ? a.key.localeCompare(b.key) : b.total - a.total));
}

function between(rows: UsageRow[], from = "", to = "9999"): UsageRow[] {
  return rows.filter(({ at }) => from <= localDay(at) && localDay(at) <= to);
}

export const usageRoutes = [
  route("getUsage", `GET ${PROJECT}/usage`, {
    summary: "Tokens, requests and cost",
    query: usageQuery,
    reply: usageResponse,
    async handle({ engine, clock, params, query }) {
      const all = await engine.query("usage.rows", params);
      const chosen = all.filter(
        ({ agentId, model }) =>
          agentId === (query.agentId ?? agentId) &&
          model.provider === (query.provider ?? model.provider) &&
          model.model_id === (query.modelId ?? model.model_id),
      );
      const inRange = between(chosen, query.from, query.to);
      function ofLast(days: number): UsageRow[] {
        const first = new Date(clock.now());
        return between(chosen, localDay(first.setDate(first.getDate() - days + 1)));
      }
      return {
        summary: {
          today: bucketOf(ofLast(1)),
          last7d: bucketOf(ofLast(7)),
          total: bucketOf(inRange),
        },
        groupBy: query.groupBy,
        groups: groupsOf(inRange, query.groupBy),
        trend: groupsOf(ofLast(30), "date").map(({ key, ...rest }) => ({ date: key, ...rest })),
        byAgent: groupsOf(inRange, "agent").map(({ key, ...rest }) => ({ agentId: key, ...rest })),
        agentIds: groupsOf(all, "agent").map(({ key }) => key),
        models: groupsOf(all, "model").map(({ key, provider = "" }) => ({
          provider,
          modelId: key,
        })),
      };
    },
  }),
];
