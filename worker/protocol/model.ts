import type { Failure } from "./failure.ts";
import type { StopReason } from "./messages.ts";

/** A model is always named by this pair. */
export interface ModelRef {
  provider: string;
  model_id: string;
}

export function isSameModel(a: ModelRef, b: ModelRef): boolean {
  return a.provider === b.provider && a.model_id === b.model_id;
}

/** The scripted model behind the tour. It needs no entry and no key. */
export const TOUR_MODEL: ModelRef = { provider: "floe", model_id: "scripted-tour" };

export const CLIENT_TYPES = [
  "openai-chat",
  "openai-responses",
  "ant-messages",
  "gemini",
  "ollama",
] as const;
export type ClientType = (typeof CLIENT_TYPES)[number];

/** US dollars for a million tokens. */
export interface Pricing {
  cache_read: number;
  /** All input that was not read from the cache. */
  cache_write: number;
  /** Input written to the cache, where that costs more than plain input. */
  cache_creation?: number;
  output: number;
}

/** Why a request never got an HTTP answer, as far as the platform lets us tell. */
export type ConnectionFault =
  "network" | "offline" | "unreachable" | "cors" | "local_network" | "mixed_content";

export type ModelFault =
  | ConnectionFault
  | "auth"
  | "quota"
  | "rate_limit"
  | "server"
  | "timeout"
  /** The stream was cut or could not be parsed. */
  | "malformed"
  /** The answer is not this protocol at all, such as a web page: the URL is probably wrong. */
  | "wrong_endpoint"
  | "not_found"
  | "overflow"
  | "image_rejected"
  | "content_filter"
  | "bad_request";

export interface ModelFailure extends Failure<ModelFault> {
  http_status?: number;
  /** The provider's own delay before another try. */
  retry_after_ms?: number;
}

export type ReplyEnding =
  | { status: "completed"; cutOff: boolean }
  | { status: "aborted" }
  | { status: "failed"; failure: ModelFailure };

export function stopReasonOf(ending: ReplyEnding): StopReason {
  if (ending.status !== "failed") return ending.status;
  const { code } = ending.failure;
  return code === "auth" || code === "timeout" || code === "malformed" ? code : "failed";
}
