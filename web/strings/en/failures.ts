import type { FailureWords } from "../../../worker/protocol/failure.ts";

/** The engine words its failures in English, so only other languages have entries here. */
export const failures: FailureWords = { instead: {}, before: {} };
