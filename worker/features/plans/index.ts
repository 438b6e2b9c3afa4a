import type { Feature, FeatureHost } from "../../feature.ts";
import type { Runtime } from "../../ports.ts";
import type { Plan } from "../../protocol/client/composer.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { listOptionalFolder } from "../../state/optional-folder.ts";
import { encodeLike } from "../../state/rewrite.ts";
import { readTextFile } from "../../tools/text-file.ts";
import { statusOf, withStatus } from "./status.ts";

const MAX_LISTED = 200;

/** Markdown files in the scratchpad's `plans/`. The agent keeps them with its file tools. */
export function plans({ sessions }: FeatureHost): Feature {
  return {
    queries: { "plan.list": ({ sessionId }) => list(sessions.get(sessionId).runtime) },
    commands: {
      async "plan.setStatus"({ sessionId, path, status }) {
        const { runtime } = sessions.get(sessionId);
        if (!(await list(runtime)).some((plan) => plan.path === path)) {
          throw new FloeError("ENOENT", "That plan is no longer there.");
        }
        const { bytes, text } = await readTextFile(runtime.files, path);
        await runtime.files.write(path, encodeLike(bytes, withStatus(text, status)));
      },
    },
  };
}

async function list({ files, ground }: Runtime): Promise<Plan[]> {
  const folder = `${ground.scratchpad}/plans`;
  const found = (await listOptionalFolder(files, folder))
    .filter(({ kind, name }) => kind === "file" && /^[^.].*\.md$/i.test(name))
    .sort((a, b) => b.modifiedAt - a.modifiedAt)
    .slice(0, MAX_LISTED);
  return Promise.all(
    found.map(async ({ name, modifiedAt }) => {
      const path = `${folder}/${name}`;
      const read = await attempt(() => readTextFile(files, path));
      const status = statusOf(read.ok ? read.value.text : "");
      return { name: name.slice(0, -".md".length), path, status, modifiedAt };
    }),
  );
}
