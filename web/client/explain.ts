import { type Failure, type Result, reword } from "../../worker/protocol/failure.ts";
import { t } from "../strings/index.ts";

/** A failure of the engine's, worded in the page's language if its code is known there. */
export function explain<Known extends Failure>(failure: Known, words = t.failures): Known {
  return { ...failure, message: reword(failure, words) };
}

export async function explained<Value>(answer: Promise<Result<Value>>): Promise<Result<Value>> {
  const result = await answer;
  return result.ok ? result : { ok: false, error: explain(result.error) };
}
