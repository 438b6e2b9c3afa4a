type ByCode = Partial<Record<string, string>>;

/** The engine words its failures in English, so only other languages have entries here. */
export const failures: {
  /** For a code with one meaning: said instead of the engine's message. */
  instead: ByCode;
  /** For a code whose message has details: said before it. */
  before: ByCode;
} = { instead: {}, before: {} };
