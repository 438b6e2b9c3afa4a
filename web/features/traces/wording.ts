import { hitRate, knownCost, type Tally } from "../../../worker/protocol/tally.ts";
import type { CacheBreak, RequestStep, TimeSplit } from "../../../worker/protocol/trace-views.ts";
import { t } from "../../strings/index.ts";
import { formatCost, formatDuration, formatNumber, formatShare } from "../../ui/format.ts";

export const NO_VALUE = "–";

export function durationOf(time: TimeSplit): number {
  return Object.values(time).reduce((sum, ms) => sum + ms, 0);
}

export function costText(tally: Tally): string {
  const cost = knownCost(tally);
  if (cost === undefined) return t.traces.noPrice;
  return tally.unpricedTokens > 0 ? t.traces.partlyPriced(formatCost(cost)) : formatCost(cost);
}

export function hitRateText({ tokens }: Pick<Tally, "tokens">): string {
  const share = hitRate(tokens);
  return share === undefined ? NO_VALUE : formatShare(share);
}

export function breakText({ causes, lostTokens, pauseMs }: CacheBreak): string {
  const sentences = causes.map((cause) => t.traces.causes[cause]);
  if (causes.includes("expired")) sentences.push(t.traces.pause(formatDuration(pauseMs)));
  if (lostTokens) sentences.push(t.traces.lost(formatNumber(lostTokens)));
  return sentences.join(" ");
}

export function requestText({ model, contextTokens, window, tokens, cost }: RequestStep): string {
  const share = window > 0 ? formatShare(contextTokens / window) : NO_VALUE;
  const facts = [
    model.model_id,
    t.traces.contextUse(formatNumber(contextTokens), share),
    tokens ? t.traces.cachedShare(hitRateText({ tokens })) : t.traces.estimated,
    cost !== undefined && formatCost(cost),
  ];
  return facts.filter(Boolean).join(" · ");
}
