// Why a request could not reuse the provider's cache. It takes constant time for each request;
// context.ts finds the exact place, for the one request that a person opens.
import { Context } from "../../loop/context.ts";
import type { HeldImage, Viewer } from "../../loop/images.ts";
import type { RequestBegin } from "../../protocol/events.ts";
import type { ToolDefinition } from "../../protocol/messages.ts";
import { isSameModel, type ModelRef } from "../../protocol/model.ts";
import { inputOf } from "../../protocol/tally.ts";
import type { TraceRecord } from "../../protocol/trace.ts";
import type { BreakCause, CacheBreak } from "../../protocol/trace-views.ts";
import type { TokenCounts } from "../../protocol/usage.ts";

/** The shortest time for which the large providers keep a prefix. */
const CACHE_LIFE_MS = 5 * 60_000;
/** Providers cache no short prefix, and the rest in blocks, so a small shortfall says nothing. */
const MISS = { leastTokens: 2048, share: 0.5 };

/** The circumstances of one request. */
export interface Sending {
  begin: RequestBegin;
  sequence: number;
  segmentStart: number;
  at: number;
  viewer: Viewer;
  system: string;
  tools: ToolDefinition[];
  images: HeldImage[];
  thinkingLevel?: string;
  isSummary: boolean;
  causes: BreakCause[];
  /** The last request of the conversation that was answered before it. */
  before?: Answered;
}

interface Answered {
  sending: Sending;
  endedAt: number;
  tokens?: TokenCounts;
}

export class PrefixWatch {
  readonly context = new Context();
  segment = { start: 0, window: 0, model: { provider: "", model_id: "" } };
  #removed: string[] = [];
  #thinkingLevel?: string;
  #taskThinking?: string;
  #last?: Answered;
  /** Why a segment has opened since the last answer. */
  #reopened?: BreakCause;
  #cachingModels: ModelRef[] = [];

  apply(record: TraceRecord, sequence: number): void {
    this.context.apply(record);
    if (record.type === "session_meta") {
      const { provider, model_id, model_context_window: window } = record.payload;
      this.segment = { start: sequence, window, model: { provider, model_id } };
      this.#reopened ??= "segment";
    }
    if (record.type !== "event_msg" || record.copy === "kept") return;
    const event = record.payload;
    if (event.type === "attachment_removed") this.#removed = [...this.#removed, event.key];
    if (event.type === "undo") this.#reopened = "undo";
    if (event.type === "compaction_end" && event.status === "completed") {
      this.#reopened = "compaction";
    }
    if (event.type === "task_thinking") this.#taskThinking = event.thinking_level;
    if (event.type === "task_end") this.#taskThinking = undefined;
    if (event.type === "session_update") {
      this.#thinkingLevel = event.thinking_level ?? this.#thinkingLevel;
    }
  }

  send(begin: RequestBegin, sequence: number, at: number): Sending {
    const { system, tools = [], images, compaction } = this.context;
    const ref = begin.model ?? this.segment.model;
    const viewer = { ref, vision: !begin.text_only, removed: this.#removed };
    const sending: Sending = {
      begin,
      sequence,
      at,
      viewer,
      system,
      tools,
      segmentStart: this.segment.start,
      images: images.shownTo(viewer),
      thinkingLevel: this.#taskThinking ?? this.#thinkingLevel,
      isSummary: compaction !== undefined,
      causes: [],
      before: this.#last,
    };
    if (this.#last) sending.causes = this.#changes(this.#last.sending, sending);
    return sending;
  }

  /** Called when a request has been answered, with the provider's counts if it gave any. */
  settle(sending: Sending, endedAt: number, tokens?: TokenCounts): CacheBreak | undefined {
    const { before, causes, viewer } = sending;
    if (!sending.isSummary)
      [this.#last, this.#reopened] = [{ sending, endedAt, tokens }, undefined];
    const isKnownToCache = this.#cachingModels.some((ref) => isSameModel(ref, viewer.ref));
    if (tokens?.cache_read && !isKnownToCache) this.#cachingModels.push(viewer.ref);
    if (!before) return undefined;

    const pauseMs = Math.max(0, sending.at - before.endedAt);
    if (!tokens || !before.tokens) {
      return causes.length > 0 ? { causes, pauseMs } : undefined;
    }
    const reusable = Math.min(inputOf(before.tokens), inputOf(tokens));
    const lostTokens = Math.max(0, reusable - tokens.cache_read);
    if (causes.length > 0) return { causes, lostTokens, pauseMs };

    const isMiss = lostTokens >= Math.max(MISS.leastTokens, reusable * MISS.share);
    if (!isMiss || !isKnownToCache) return undefined;
    const likely = pauseMs > CACHE_LIFE_MS ? "expired" : "unexplained";
    const cause = sending.thinkingLevel === before.sending.thinkingLevel ? likely : "thinking";
    return { causes: [cause], lostTokens, pauseMs };
  }

  #changes(before: Sending, now: Sending): BreakCause[] {
    const isPartial = this.context.compaction?.exchanges !== undefined;
    const hasOtherTools =
      now.tools !== before.tools && JSON.stringify(now.tools) !== JSON.stringify(before.tools);
    const lacksImage = before.images.some((image) => !now.images.includes(image));
    const causes: (BreakCause | false | undefined)[] = [
      !isSameModel(before.viewer.ref, now.viewer.ref) && "model",
      hasOtherTools && "tools",
      now.system !== before.system && "prompt",
      this.#reopened ?? (lacksImage && "images"),
      (now.begin.system !== undefined || isPartial) && "summary",
    ];
    return causes.filter((cause) => typeof cause === "string");
  }
}
