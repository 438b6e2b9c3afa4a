import { inspect as inspectAny, type InspectOptions } from "node-inspect-extracted";
import util from "util/util.js";

/** For the `assert` package, to which vite-plugin.ts gives this file as `util`. */
export const types = util.types;

/** A line of a stack that is in our own code, which is loaded from a blob. */
const OWN_FRAME = /\n +at [^\n]*(blob:[^\n ]*?|<anonymous>\))( \{)?(?=\n|$)/g;

export function withoutOwnFrames(text: string): string {
  return text.replace(OWN_FRAME, "$2");
}

export const inspect = Object.assign(
  (value: unknown, options?: InspectOptions) => withoutOwnFrames(inspectAny(value, options)),
  inspectAny,
);

export function describeError(error: unknown): string {
  // A syntax error's stack starts with its place in the source.
  if (error instanceof SyntaxError && error.stack?.startsWith("/")) return error.stack;
  return error instanceof Error ? inspect(error) : `Uncaught ${inspect(error)}`;
}
