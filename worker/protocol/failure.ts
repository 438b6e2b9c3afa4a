/** An expected failure as plain data, so that it survives any thread or socket. */
export interface Failure<Code extends string = string> {
  code: Code;
  message: string;
}

export type Result<Value> = { ok: true; value: Value } | { ok: false; error: Failure };

/** Carries a `Failure` up the stack to the boundary that reports it. */
export class FloeError extends Error {
  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = "FloeError";
  }
}

export function toFailure(thrown: unknown): Failure {
  if (thrown instanceof FloeError) return { code: thrown.code, message: thrown.message };
  return { code: "internal", message: thrown instanceof Error ? thrown.message : String(thrown) };
}

export async function attempt<Value>(work: () => Value | Promise<Value>): Promise<Result<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (thrown) {
    return { ok: false, error: toFailure(thrown) };
  }
}

export function unwrap<Value>(result: Result<Value>): Value {
  if (result.ok) return result.value;
  throw new FloeError(result.error.code, result.error.message);
}

/** Failures in another language than English, by their codes. */
export interface FailureWords {
  /** For a code with one meaning: said instead of the engine's message. */
  instead: Partial<Record<string, string>>;
  /** For a code whose message has details: said before it. */
  before: Partial<Record<string, string>>;
}

export function reword({ code, message }: Failure, { instead, before }: FailureWords): string {
  return instead[code] ?? (before[code] ?? "") + message;
}
