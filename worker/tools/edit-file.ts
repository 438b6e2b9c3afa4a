import { z } from "zod";
import type { Runtime } from "../ports.ts";
import type { FileChange } from "../protocol/messages.ts";
import { decodeExactly } from "../state/encoding.ts";
import { decodeText } from "../state/text.ts";
import { describeChange } from "./change.ts";
import { replaceText } from "./replace.ts";
import { pathOf, readTextFile } from "./text-file.ts";
import { defineTool } from "./tool.ts";

const parameters = z.object({
  file_path: z.string().min(1),
  old_string: z.string().min(1, "empty (write_file creates a file)"),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

export const editFile = defineTool({
  name: "edit_file",
  description: "Replace exact text in a file. old_string must match once, unless replace_all.",
  permission: "rw",
  parameters,
  file: pathOf,
  preview: async (input, runtime) => (await plan(input, runtime)).change,

  async run(input, { runtime, signal }) {
    const { bytes, change } = await plan(input, runtime);
    signal.throwIfAborted();
    await runtime.files.write(change.path, bytes);
    return { output: `Edited ${change.path}\n${change.diff}`, change };
  },
});

async function plan(
  input: z.infer<typeof parameters>,
  runtime: Runtime,
): Promise<{ bytes: Uint8Array; change: FileChange }> {
  const path = pathOf(input, runtime);
  const before = await readTextFile(runtime.files, path);
  const { text, encode } = decodeExactly(before.bytes, before.text);
  const bytes = encode(replaceText(text, input));
  return { bytes, change: describeChange(path, before.text, decodeText(bytes)) };
}
