import type { z } from "zod";
import type { Runtime } from "../ports.ts";
import type { FileChange } from "../protocol/messages.ts";

export interface ToolContext {
  runtime: Runtime;
  /** Aborts on Stop and at the time limit. */
  signal: AbortSignal;
  /** Output as it arises. It is shown live, and reaches the model however the call ends. */
  print: (text: string) => void;
  /** The length past which output is cut, for a tool that would rather page it. */
  maxOutputLength: number;
  /** When `signal` aborts at the latest, for a tool that would rather return before that. */
  timeoutMs: number;
}

export interface CallContext extends ToolContext {
  callId?: string;
  /** A dead engine began this call. Its command is to be followed, and nothing is to be started. */
  rejoins?: boolean;
}

/** A tool that fails throws a `FloeError` worded for the model, or returns an exit code. */
export interface Outcome {
  /** Follows whatever was printed. */
  output?: string;
  /** A last line that is never cut. */
  note?: string;
  exit_code?: number;
  process_id?: string;
  change?: FileChange;
  images?: string[];
}

export interface Tool<Parameters extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  permission: "r" | "rw";
  /** It only looks, is quick and streams nothing. Unlike `permission`, no setting changes this. */
  isGlance?: boolean;
  parameters: Parameters;
  /** For a tool that checks its own arguments: the model is shown this, and any object is passed. */
  jsonSchema?: Record<string, unknown>;
  /** It is offered only to such models. */
  forModel?: "vision" | "text-only";
  /** For a tool that a program adds, which is offered whatever `tools.builtin` lists. */
  ownSettings?: {
    name: string;
    forModel?: "vision" | "text-only";
    timeoutMs?: number;
    maxOutputLength?: number;
  };
  /**
   * A segment's tools are frozen, but someone who adds a first document or approves a tool wants to
   * use it in the conversation under way. That is worth one miss of the provider's cache.
   */
  joinsLate?: boolean;
  /** Asks the model for a `description` of each call, which only people read. */
  described?: boolean;
  /** The absolute path of the one file that a call works on. */
  file?(input: z.output<Parameters>, runtime: Runtime): string | undefined;
  /** The shell line that a call runs, for approval rules and the command policy. */
  command?(input: z.output<Parameters>, runtime: Runtime): { line: string; cwd: string };
  /** What `run` would do to that file. */
  preview?(input: z.output<Parameters>, runtime: Runtime): Promise<FileChange>;
  /** Whether its work outlives the engine there. If so, `run` heeds `CallContext.rejoins`. */
  canRejoin?(runtime: Runtime): boolean;
  run(input: z.output<Parameters>, context: CallContext): Promise<Outcome>;
}

/** Infers the type of the arguments from `parameters`. */
export function defineTool<Parameters extends z.ZodObject>(
  tool: Tool<Parameters>,
): Tool<Parameters> {
  return tool;
}
