// The parts that the inputs of many operations have.
import { z } from "zod";

const MAX_NAME_LENGTH = 80;

export const session = z.object({ sessionId: z.string() });
export const model = z.object({ provider: z.string(), model_id: z.string() });
export const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array);
export const link = z.string().max(4000, "This is too long to be a pairing link.");

/** What the person calls an agent, a project or a workspace. */
export const name = z
  .string()
  .trim()
  .min(1, "The name is empty.")
  .max(MAX_NAME_LENGTH, `A name has at most ${MAX_NAME_LENGTH} characters.`)
  .regex(/^\P{Cc}*$/u, "A name is one line of text.");
