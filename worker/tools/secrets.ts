// Commands get an agent's secrets, and the model and the trace do not.
import type { Command, Process, Runtime } from "../ports.ts";
import { FloeError, toFailure } from "../protocol/failure.ts";
import type { FileChange } from "../protocol/messages.ts";
import { Mask } from "./mask.ts";
import type { Tool } from "./tool.ts";

type Secrets = Record<string, string>;

/** Each command gets what `secrets` returns as it starts, and has it masked in its output. */
export function runtimeWithSecrets(
  runtime: Runtime,
  secrets: () => Secrets,
  isShared = (): boolean => false,
): Runtime {
  const start: Runtime["start"] = (command, onOutput) =>
    Object.keys(secrets()).length === 0
      ? runtime.start(command, onOutput)
      : startMasked(
          runtime,
          secrets(),
          { ...command, secrets: isShared() ? [] : Object.keys(secrets()) },
          onOutput,
        );
  return overriding(runtime, { start });
}

function startMasked(
  runtime: Runtime,
  secrets: Secrets,
  command: Command,
  onOutput: (text: string) => void,
): Process {
  const { write, flush } = new Mask(secrets).stream(onOutput);
  const env = { ...secrets, ...command.env };
  const process = runtime.start({ ...command, env }, write);
  const exited = process.exited.finally(() => {
    flush();
    void process.jobs?.then(flush, flush);
  });
  return overriding(process, { exited });
}

/** Unlike a spread, it keeps what `original` computes, inherits or sets later. */
export function overriding<Original extends object>(
  original: Original,
  changes: Partial<Original>,
): Original {
  return new Proxy(original, {
    get(_target, key) {
      const value: unknown = Reflect.get(Object.hasOwn(changes, key) ? changes : original, key);
      return typeof value === "function" ? (value.bind(original) as unknown) : value;
    },
  });
}

/** Masks whatever else a tool shows, such as a file that a command wrote a secret to. */
export function toolWithoutSecrets(tool: Tool, mask: Mask): Tool {
  const maskChange = (change: FileChange): FileChange => ({
    ...change,
    diff: mask.apply(change.diff),
  });
  const preview = tool.preview?.bind(tool);
  return {
    ...tool,
    preview: preview && ((input, runtime) => preview(input, runtime).then(maskChange)),

    async run(input, context) {
      try {
        const print = (text: string): void => context.print(mask.apply(text));
        const outcome = await tool.run(input, { ...context, print });
        const { output, change } = outcome;
        return {
          ...outcome,
          ...(output && { output: mask.apply(output) }),
          ...(change && { change: maskChange(change) }),
        };
      } catch (thrown) {
        const { code, message } = toFailure(thrown);
        throw new FloeError(code, mask.apply(message));
      }
    },
  };
}
