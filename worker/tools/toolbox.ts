import { z } from "zod";
import type { ReadyCall, Toolbox } from "../loop/toolbox.ts";
import type { Clock, Runtime } from "../ports.ts";
import { attempt, FloeError, toFailure } from "../protocol/failure.ts";
import type { ToolCall, ToolDefinition } from "../protocol/messages.ts";
import { parseArguments, readArguments, toJsonSchema } from "./arguments.ts";
import { headOf, MAX_SAVED_BYTES } from "./output.ts";
import { runWithinLimits } from "./run.ts";
import type { Tool } from "./tool.ts";

const DEFAULT_TIMEOUT_MS = 120_000;
const DEFAULT_MAX_OUTPUT_LENGTH = 16_000;

/** One entry of `tools.builtin` in system_config.yaml. A limit of 0 or less is no limit. */
export const toolSettingsSchema = z.looseObject({
  name: z.string(),
  description: z.string().nullish(),
  permission: z.enum(["r", "rw"]).nullish(),
  call_description: z.boolean().nullish(),
  timeoutMs: z.number().nullish(),
  maxOutputLength: z.int().nullish(),
  forModel: z.enum(["vision", "text-only"]).nullish(),
});
export type ToolSettings = z.infer<typeof toolSettingsSchema>;

export interface ToolboxOptions {
  runtime: Runtime;
  clock: Clock;
  /** Once written, these choose and order the tools. Names that we lack are passed over. */
  settings?: ToolSettings[];
  /** Whether the model sees images, for entries with `forModel`. */
  vision?: boolean;
}

interface Offer {
  tool: Tool;
  settings: ToolSettings;
}

export function createToolbox(tools: readonly Tool[], options: ToolboxOptions): Toolbox {
  const offers = chooseOffers(tools, options);
  // A context keeps its tool list when the model changes, so these may still be called.
  const twins = tools.filter(({ forModel }) => forModel);
  const forOtherModel = chooseOffers(twins, { ...options, vision: !options.vision });
  return {
    definitions: [...offers.values()].map(define),
    late: [...offers.values()].filter(({ tool }) => tool.joinsLate).map(define),
    prepare(call) {
      try {
        const offer = offers.get(call.name) ?? forOtherModel.get(call.name);
        if (!offer) throw unknownTool(call.name, [...offers.keys()]);
        return prepare(call, offer, options);
      } catch (thrown) {
        const output = toFailure(thrown).message.toWellFormed();
        return { kind: "invalid", result: { stop_reason: "failed", output } };
      }
    },
  };
}

function chooseOffers(tools: readonly Tool[], options: ToolboxOptions): Map<string, Offer> {
  const model = options.vision ? "vision" : "text-only";
  const listed: ToolSettings[] = options.settings ?? tools.map(({ name }) => ({ name }));
  const entries = [...listed, ...tools.flatMap((tool) => tool.ownSettings ?? [])];
  const offers = new Map<string, Offer>();
  for (const settings of entries) {
    const tool = tools.findLast(({ name }) => name === settings.name);
    if (tool && (settings.forModel ?? tool.forModel ?? model) === model)
      offers.set(tool.name, { tool, settings });
  }
  return offers;
}

function define({ tool, settings }: Offer): ToolDefinition {
  // Asked for, but not validated: a call is no worse for the lack of it.
  const label = z.string().describe("What it does, in a few words");
  const parameters =
    tool.described && settings.call_description !== false
      ? z.object({ description: label, ...tool.parameters.shape })
      : tool.parameters;
  return {
    name: tool.name,
    description: settings.description ?? tool.description,
    parameters: tool.jsonSchema ?? toJsonSchema(parameters),
  };
}

function prepare(call: ToolCall, { tool, settings }: Offer, options: ToolboxOptions): ReadyCall {
  const { runtime, clock } = options;
  const input = tool.jsonSchema ? readArguments(call) : parseArguments(call, tool.parameters);
  const timeoutMs = limit(settings.timeoutMs ?? DEFAULT_TIMEOUT_MS, Infinity);
  const maxOutputLength = limit(
    settings.maxOutputLength ?? DEFAULT_MAX_OUTPUT_LENGTH,
    MAX_SAVED_BYTES,
  );
  const run =
    (rejoins: boolean): ReadyCall["run"] =>
    (signal, onOutput) =>
      runWithinLimits(
        (context) => tool.run(input, { ...context, callId: call.tool_call_id, rejoins }),
        {
          runtime,
          clock: runtime.clock ?? clock,
          timeoutMs,
          maxOutputLength,
          signal,
          onOutput,
        },
      );
  return {
    kind: "ready",
    permission: settings.permission ?? tool.permission,
    isGlance: tool.isGlance,
    input,
    file: tool.file?.(input, runtime),
    command: tool.command?.(input, runtime),
    async preview() {
      const change = await attempt(() => tool.preview?.(input, runtime));
      return change.ok ? change.value : undefined;
    },
    run: run(false),
    ...(tool.canRejoin?.(runtime) && { rejoin: run(true) }),
  };
}

function limit(setting: number, ceiling: number): number {
  return setting > 0 ? Math.min(setting, ceiling) : ceiling;
}

function unknownTool(name: string, names: string[]): FloeError {
  const offered = names.length > 0 ? `The tools are ${names.join(", ")}.` : "You have no tools.";
  return new FloeError("unknown_tool", `There is no tool "${headOf(name, 100)}". ${offered}`);
}
