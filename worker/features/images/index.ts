import { z } from "zod";
import { attachmentFolder } from "../../compose/uploads.ts";
import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import { oneEach } from "../../protocol/one-each.ts";
import { parentOf, resolvePath } from "../../protocol/paths.ts";
import { defineTool } from "../../tools/tool.ts";
import { Visits } from "../../tools/web/visits.ts";
import { lookFor } from "./look.ts";
import { fileOf, readSource } from "./source.ts";

const source = z.string().min(1);

/** The tools that look at an image, and the removal of what was attached. */
export function images(host: FeatureHost): Feature {
  const { sessions } = host;
  const visitsOf = oneEach((session: LiveSession) => new Visits(host, session));
  return {
    tools(session) {
      const look = lookFor(host, session);
      return [
        defineTool({
          name: "read_image",
          description: "Look at an image, by path or URL.",
          forModel: "vision",
          permission: "r",
          parameters: z.object({ source }),
          file: fileOf,
          run: async (input, context) =>
            look(await readSource(input.source, visitsOf(session), context), context.signal),
        }),
        defineTool({
          name: "describe_image",
          description: "Have another model look at an image, by path or URL.",
          forModel: "text-only",
          permission: "r",
          parameters: z.object({ source, prompt: z.string().optional() }),
          file: fileOf,
          run: async (input, context) =>
            look(
              await readSource(input.source, visitsOf(session), context),
              context.signal,
              input.prompt,
            ),
        }),
      ];
    },

    /** An address can carry data out of a sandbox that has no network. */
    async judge(session, { name, tool_call_id }, { file, input }) {
      const fetches = ["read_image", "describe_image"].includes(name) && file === undefined;
      return fetches ? visitsOf(session).judge(tool_call_id, String(input.source)) : {};
    },

    commands: {
      async "attachment.remove"({ sessionId, key }) {
        const session = sessions.get(sessionId);
        const { runtime, journal } = session;
        const path = resolvePath("/", key);
        if (parentOf(path) === attachmentFolder(runtime)) await runtime.files.remove(path);
        if (journal.summary.removed?.includes(key)) return;
        await session.record({ type: "attachment_removed", key });
      },
    },
  };
}
