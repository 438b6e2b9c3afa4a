import { z } from "zod";
import { prepareImage } from "../../compose/images.ts";
import type { ShrinkImage } from "../../ports.ts";
import { FloeError } from "../../protocol/failure.ts";
import { defineTool, type Tool } from "../../tools/tool.ts";
import { fileOf, readImageFile } from "./source.ts";

/** `read_image` without a session, where nobody could approve a web address. */
export function imageFileTool(shrinkImage: ShrinkImage): Tool {
  return defineTool({
    name: "read_image",
    description: "Look at an image file.",
    permission: "r",
    parameters: z.object({ source: z.string().min(1) }),
    async run(input, { runtime }) {
      const path = fileOf(input, runtime);
      if (path === undefined) throw new FloeError("bad_input", "Download it, and give its path.");
      const { url, size } = await prepareImage(await readImageFile(runtime, path), shrinkImage);
      return { output: `[image, ${size}]`, images: [url] };
    },
  });
}
