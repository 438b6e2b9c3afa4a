import { imageFileTool } from "../features/images/standalone.ts";
import { Jobs } from "../features/processes/jobs.ts";
import { processTools } from "../features/processes/tools.ts";
import type { Toolbox } from "../loop/toolbox.ts";
import type { ShrinkImage } from "../ports.ts";
import type { Vault } from "../state/vault.ts";
import { builtinTools } from "../tools/index.ts";
import { Mask } from "../tools/mask.ts";
import { runtimeWithSecrets, toolWithoutSecrets } from "../tools/secrets.ts";
import { createToolbox, type ToolboxOptions } from "../tools/toolbox.ts";

export interface StandaloneToolbox extends Toolbox {
  permissionOf(name: string): "r" | "rw" | undefined;
}

/** The tools that need no session and no model. Nothing that they do is recorded. */
export function createStandaloneToolbox(
  options: ToolboxOptions,
  vault: Vault,
  shrinkImage: ShrinkImage,
): StandaloneToolbox {
  const runtime = runtimeWithSecrets(options.runtime, () => vault);
  const owner = { runtime, journal: { summary: {} }, record: () => Promise.resolve() };
  const tools = [
    ...builtinTools,
    ...processTools(new Jobs(owner, options.clock)),
    imageFileTool(shrinkImage),
  ];
  const mask = new Mask(vault);
  const masked = tools.map((tool) => toolWithoutSecrets(tool, mask));
  const toolbox = createToolbox(masked, { ...options, runtime });
  return {
    ...toolbox,
    permissionOf(name) {
      const named = (one: { name: string }): boolean => one.name === name;
      if (!toolbox.definitions.some(named)) return undefined;
      return options.settings?.find(named)?.permission ?? tools.find(named)?.permission;
    },
  };
}
