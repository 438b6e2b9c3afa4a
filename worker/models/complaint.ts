import { fieldsOf, isText, itemsOf, parseJson } from "./wire.ts";

/** What a provider said was wrong, whichever of their error shapes it came in. */
export interface Complaint {
  message: string;
  /** Machine-readable names, such as `insufficient_quota`, joined by spaces. */
  codes: string;
  /** An HTTP status given inside the error, as in-stream errors do. */
  status?: number;
  retryAfterMs?: number;
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** Reads an error body or event, parsed or not. */
export function readComplaint(error: unknown): Complaint {
  const value = typeof error === "string" ? (parseJson(error) ?? error) : error;
  const outer = fieldsOf(Array.isArray(value) ? value[0] : value);
  const inner = outer.error ?? fieldsOf(outer.response).error;
  const fields = { ...outer, ...fieldsOf(inner) };
  const details = itemsOf(fields.details);

  const stated = [fields.message, inner, fields.detail, value].find(isText);
  // OpenRouter says only "Provider returned error" and quotes the real one beside it.
  const quoted = fieldsOf(fields.metadata).raw;
  const upstream = isText(quoted) ? `: ${readComplaint(quoted).message}` : "";
  const message = (stated ?? (value ? JSON.stringify(value) : "")).trim() + upstream;

  const names = [fields.code, fields.type, fields.status, ...details.map(({ reason }) => reason)];
  const delay =
    details.map(({ retryDelay }) => retryDelay).find(isText) ??
    /(?:try again|retry) (?:in|after) ((?:[\d.]+ ?(?:ms|s|m|h))+)/i.exec(message)?.[1];
  return {
    message,
    codes: names.filter(isText).join(" "),
    status: [fields.status_code, fields.code, fields.status].map(Number).find(isErrorStatus),
    retryAfterMs: delay === undefined ? undefined : durationMs(delay),
  };
}

/** Reads "48s", "250ms" or "1m2.5s". */
function durationMs(text: string): number | undefined {
  let total = 0;
  for (const [, amount, unit = ""] of text.toLowerCase().matchAll(/([\d.]+) ?(ms|s|m|h)/g)) {
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
  }
  return total > 0 ? Math.ceil(total) : undefined;
}

function isErrorStatus(value: number): boolean {
  return Number.isInteger(value) && value >= 400 && value < 600;
}
