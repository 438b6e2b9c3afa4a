import { FloeError } from "../protocol/failure.ts";
import type { ConnectionFault, ModelFailure, ModelFault } from "../protocol/model.ts";
import { type Complaint, readComplaint } from "./complaint.ts";
import { fieldsOf, isText } from "./wire.ts";

/** An HTTP answer that was not the one hoped for. */
export interface Answer {
  status: number;
  headers: Headers;
  body: string;
}

const MAX_MESSAGE_LENGTH = 1000;
/** Shorter keys are placeholders such as "ollama", and masking them would garble the message. */
const SHORTEST_SECRET = 8;

const CONNECTION_FAULTS: readonly (ConnectionFault | "wrong_endpoint")[] = [
  "wrong_endpoint",
  "network",
  "offline",
  "unreachable",
  "cors",
  "local_network",
  "mixed_content",
];

const OVERFLOW = anyOf(
  /context_length_exceeded|exceed_context_size|request_too_large|model_context_window_exceeded/,
  /(?:prompt|input) (?:is )?too long|maximum (?:context|prompt) length/,
  /input token count.{0,40}exceeds the maximum|exceeded model token limit/,
  /reduce the length of the messages|greater than the context length/,
  /exceeds? (?:the )?(?:model's |available )?context (?:window|limit|size|length)/,
);
const EMPTY_QUOTA = anyOf(
  /insufficient[_ ](?:quota|balance|credits?|funds)|billing_(?:error|hard_limit|not_active)/,
  /credit balance is too low|exceeded_current_quota|(?:spending|usage) limits?\b/,
);
/** Gemini words a per-minute limit like this too, but then names a delay. */
const SPENT_QUOTA = /exceeded your current quota/i;
const BAD_KEY = /api_key_invalid|invalid_api_key|(?:incorrect|invalid) api key|api key not valid/i;
/** Not as part of a name, such as `read_image` or `llama-vision`. */
const IMAGE = /(?<![\w/-])(?:images?|vision|multimodal)(?![a-z-])|(?:invalid|input)_image/i;
const FILTERED = /content_(?:filter|policy)|content management policy|flagged/i;
const WEB_PAGE = /^\s*<(?:!doctype|html|head|body|\?xml|!--)/i;

/** The statuses that errors inside a stream stand for. */
const STATUS_BY_NAME: [RegExp, number][] = [
  [/authentication|unauthenticated|permission/i, 401],
  [/rate_limit|resource_exhausted/i, 429],
  [/not_found/i, 404],
  [/invalid|bad_request/i, 400],
];

/** Classifies an error status, or a success whose body is not what the protocol promises. */
export function answerFailure(answer: Answer, apiKey?: string, now = Date.now()): ModelFailure {
  const { status, headers, body } = answer;
  const isPage = WEB_PAGE.test(body);
  if (status < 400) return unexpectedAnswer(answer, isPage, apiKey);

  const complaint = readComplaint(isPage ? /<title>([^<]*)/i.exec(body)?.[1] : body);
  const retryAfterMs = delayFromHeaders(headers, now) ?? complaint.retryAfterMs;
  // A page that forbids comes from a web server or a firewall, and says nothing about the key.
  const code =
    isPage && [400, 403].includes(status) ? "wrong_endpoint" : classify(status, complaint);
  return {
    ...modelFailure(code, complaint.message || `The server answered HTTP ${status}.`, apiKey),
    http_status: status,
    ...(retryAfterMs !== undefined && { retry_after_ms: retryAfterMs }),
  };
}

/** Classifies an error event that came inside a stream, after HTTP 200. */
export function streamFailure(event: unknown, apiKey?: string): ModelFailure {
  const complaint = readComplaint(event);
  const { message, codes, status, retryAfterMs } = complaint;
  const implied = status ?? STATUS_BY_NAME.find(([name]) => name.test(codes))?.[1];
  // The model wrote a call that the provider could not parse; another try may well succeed.
  const code = codes.includes("tool_use_failed") ? "malformed" : classify(implied, complaint);
  return {
    ...modelFailure(code, message || "The provider reported an error.", apiKey),
    ...(status !== undefined && { http_status: status }),
    ...(retryAfterMs !== undefined && { retry_after_ms: retryAfterMs }),
  };
}

/** Classifies what `fetch` threw. A `Fetch` that knows the cause throws it as a `FloeError`. */
export function connectionFailure(thrown: unknown, apiKey?: string): ModelFailure {
  if (thrown instanceof FloeError) {
    const fault = CONNECTION_FAULTS.find((code) => code === thrown.code);
    if (fault) return modelFailure(fault, thrown.message, apiKey);
  }
  const { message, cause } = fieldsOf(thrown);
  const reason = [fieldsOf(cause).message, message].find(isText) ?? String(thrown);
  return modelFailure("network", `The request did not get through: ${reason}`, apiKey);
}

/** A failure that is safe to store and show: bounded, well formed and without the key. */
export function modelFailure(code: ModelFault, text: string, apiKey = ""): ModelFailure {
  const masked = apiKey.length < SHORTEST_SECRET ? text : text.replaceAll(apiKey, "[key]");
  const head = masked.slice(0, MAX_MESSAGE_LENGTH - 1).replace(/[\ud800-\udbff]$/, "");
  const message = masked.length > MAX_MESSAGE_LENGTH ? `${head}…` : masked;
  return { code, message: message.toWellFormed() };
}

function unexpectedAnswer(answer: Answer, isPage: boolean, apiKey?: string): ModelFailure {
  const { status, body } = answer;
  // Some gateways report errors with HTTP 200; LM Studio does so for a path it does not know.
  const isError = /^\s*\[?\s*\{\s*(?:"type"\s*:\s*"error"|"error"\s*:)/.test(body);
  if (isError && !/unexpected endpoint/i.test(body)) return streamFailure(body, apiKey);

  const found = isPage ? "a web page" : body.trim() === "" ? "nothing" : `"${body.trim()}"`;
  const message = `The address does not speak this model protocol. It answered with ${found}`;
  return { ...modelFailure("wrong_endpoint", `${message}.`, apiKey), http_status: status };
}

function classify(status: number | undefined, complaint: Complaint): ModelFault {
  const said = `${complaint.codes} ${complaint.message}`;
  if (status === 402 || EMPTY_QUOTA.test(said)) return "quota";
  if (SPENT_QUOTA.test(said) && complaint.retryAfterMs === undefined) return "quota";
  if (status === 429) return "rate_limit";
  if (status === 401 || BAD_KEY.test(said)) return "auth";
  if (OVERFLOW.test(said)) return "overflow";
  if (status === 408) return "timeout";
  // Local servers refuse an image with a 500, and OpenRouter with a 404.
  const isRefusal = (status !== undefined && status < 500) || /support|missing data/i.test(said);
  if (isRefusal && IMAGE.test(said)) return "image_rejected";
  if (status === undefined || status >= 500) return "server";
  if (FILTERED.test(said)) return "content_filter";
  if (status === 403) return "auth";
  if (status === 404) return "not_found";
  if (status === 405) return "wrong_endpoint";
  return status === 413 ? "overflow" : "bad_request";
}

function delayFromHeaders(headers: Headers, now: number): number | undefined {
  const exact = Number.parseFloat(headers.get("retry-after-ms") ?? "");
  if (exact >= 0) return Math.ceil(exact);
  const value = headers.get("retry-after") ?? "";
  if (/^\d+(?:\.\d+)?$/.test(value)) return Math.ceil(Number(value) * 1000);
  const date = value.endsWith("GMT") ? Date.parse(value) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - now);
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "i");
}
