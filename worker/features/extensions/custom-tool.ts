// tools/<name>.yaml: a schema and a command.
import { z } from "zod";
import type { Runtime } from "../../ports.ts";
import { isRecord } from "../../protocol/config-path.ts";
import { toFailure } from "../../protocol/failure.ts";
import { configError } from "../../state/config-error.ts";
import { readYamlFile } from "../../state/yaml-file.ts";
import { toJsonSchema } from "../../tools/arguments.ts";
import type { Tool } from "../../tools/index.ts";

export const TOOL_FILE = /\.ya?ml$/i;

const definitionSchema = z.looseObject({
  description: z.string("expected text that tells the model what the tool does"),
  command: z.string("expected a shell command").regex(/\S/, "expected a shell command"),
  parameters: z.looseObject({}, "expected a JSON Schema of an object").default({}),
  permission: z.enum(["r", "rw"]).default("rw"),
  timeoutMs: z.number().optional(),
  maxOutputLength: z.int().optional(),
});

/** Throws `bad_config`. `beforeRun` may refuse a call by throwing. */
export function readTool(
  name: string,
  { path, text }: { path: string; text: string },
  beforeRun: () => Promise<void>,
): { tool: Tool; command: string; ignored: string[] } {
  if (!/^[\w-]{1,64}$/.test(name)) {
    throw configError({ file: path }, "a tool's name holds up to 64 letters, digits, _ and -.");
  }
  const { value: definition, ignored } = readYamlFile(path, text, definitionSchema, 0);
  const { description, command, permission, timeoutMs, maxOutputLength } = definition;
  const tool: Tool = {
    name,
    description,
    permission,
    parameters: schemaOf(path, definition.parameters),
    ownSettings: { name, timeoutMs, maxOutputLength },
    command: (_input, { ground }) => ({ line: command, cwd: ground.workspace }),

    async run(input, { runtime, signal, print }) {
      await beforeRun();
      signal.throwIfAborted();
      const env = environmentOf(input, runtime);
      const process = runtime.start({ line: command, cwd: runtime.ground.workspace, env }, print);
      const kill = (): void => process.kill();
      signal.addEventListener("abort", kill);
      const exit_code = await process.exited.finally(() => {
        signal.removeEventListener("abort", kill);
        // Nothing would list or stop what it left in the background.
        kill();
      });
      return { exit_code };
    },
  };
  return { tool, command, ignored };
}

function schemaOf(file: string, parameters: Record<string, unknown>): z.ZodObject {
  let reason = "it must describe an object, with its arguments under properties";
  try {
    const isBare = !("properties" in parameters) && Object.values(parameters).some(isRecord);
    const schema = z.fromJSONSchema({ type: "object", ...parameters });
    if (schema instanceof z.ZodObject && !isBare) {
      toJsonSchema(schema);
      return schema;
    }
  } catch (thrown) {
    reason = toFailure(thrown).message;
  }
  throw configError({ file, key: "parameters" }, reason.replace(/\.?$/, "."));
}

/** Arguments never become part of the command line, so none can add a command to it. */
function environmentOf(input: Record<string, unknown>, runtime: Runtime): Record<string, string> {
  const named = Object.entries(input)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]): [string, string] => [
      `ARG_${name.replace(/\W/g, "_").toUpperCase()}`,
      typeof value === "string" ? value : JSON.stringify(value),
    ]);
  return {
    ...Object.fromEntries(named),
    ARGS: JSON.stringify(input),
    TOOL_DIR: `${runtime.ground.agentState}/tools`,
  };
}
