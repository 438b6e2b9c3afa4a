import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "smol-toml";
import { createAgent, userText } from "../../../runner/index.ts";
import { answer } from "../answer.ts";
import { PROMPT, type Run } from "./workload.ts";

/** Through the SDK, with the default agent and every feature, on a data root of its own. */
async function run({ url, workspace }: Run): Promise<void> {
  const root = mkdtempSync(join(dirname(workspace), "data-"));
  const ref = { provider: "custom", model_id: "bench" };
  const model = { ...ref, client_type: "openai-chat", base_url: url, context_window: 1_000_000 };
  mkdirSync(join(root, "default_project"));
  const config = stringify({ default_model: ref, models: [model] });
  writeFileSync(join(root, "default_project/.project_config.toml"), config);

  const agent = await createAgent({ root });
  const session = await agent.createSession({ workspaceDir: workspace, approvalMode: "allow-all" });
  for await (const message of session.run([userText(PROMPT)])) void message;
  await session.close();
}

answer({ run });
