import type { Failure, Result } from "../../worker/protocol/failure.ts";
import { t, type Catalogue } from "../strings/index.ts";

/** A failure of the engine's, worded in the page's language if its code is known there. */
export function explain<Known extends Failure>(
  failure: Known,
  { instead, before }: Catalogue["failures"] = t.failures,
): Known {
  const { code, message } = failure;
  return { ...failure, message: instead[code] ?? (before[code] ?? "") + message };
}

export async function explained<Value>(answer: Promise<Result<Value>>): Promise<Result<Value>> {
  const result = await answer;
  return result.ok ? result : { ok: false, error: explain(result.error) };
}
