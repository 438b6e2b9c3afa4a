import { editFile } from "./edit-file.ts";
import { readFile } from "./read-file.ts";
import type { Tool } from "./tool.ts";
import { writeFile } from "./write-file.ts";

export type { Tool } from "./tool.ts";
export { createToolbox, toolSettingsSchema } from "./toolbox.ts";

export const builtinTools: readonly Tool[] = [readFile, editFile, writeFile];
