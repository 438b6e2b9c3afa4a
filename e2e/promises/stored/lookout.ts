// A second agent, which is optimised and then given all that needs approval. It has no
// conversation after that, so none of its servers or hooks is ever started.
import type { startProtectedServer } from "../../../worker/features/mcp/testing/oauth.ts";
import { encodeText } from "../../../worker/state/text.ts";
import type { Responder } from "../../model/script.ts";
import type { ModelServer } from "../../model/server.ts";
import { type Engine, until } from "./engine.ts";

// Old sets hold these, so they never change.
export const LOOKOUT = { projectId: "default_project", agentId: "lookout" };
export const GREETINGS = { ...LOOKOUT, benchmarkId: "greetings" };
export const CHART_KEY = "made-up-chart-key-7364";
/** It is imported, so nothing in it is approved. */
export const UNDERSTUDY = { ...LOOKOUT, agentId: "lookout-2" };

export type SignInServer = Awaited<ReturnType<typeof startProtectedServer>>;

const HOOK = {
  ...{ event: "pre_tool_use", matcher: "Bash", command: "echo checked" },
  ...{ timeout: 5, fail_open: false, honor_unsafe: false },
};
const OWN_FILES = {
  "tools/depth.yaml": "description: Gives the depth.\ncommand: echo 12\npermission: r\n",
  "commands/hail.md": "---\ndescription: Hail a boat\n---\n\nHail $1.\n",
};

/** Plays the lookout, its judge and its optimiser, whose one change earns full marks. */
export const playLookout: Responder = ({ system, messages }) => {
  if (system.startsWith("You score")) {
    return messages[0].text.includes("Ahoy!") ? "SCORE: 100" : "SCORE: 0";
  }
  if (!system.startsWith("You are the optimiser")) return system.includes("Greet") ? "Ahoy!" : "No";
  const args = { file_path: "/agent/AGENTS.md", content: "Greet.\n" };
  return messages.length === 1 ? { calls: [{ name: "write_file", args }] } : "It now greets.";
};

export async function beginOptimising({ submit }: Engine): Promise<void> {
  await submit("agent.create", { name: "Lookout", agentId: LOOKOUT.agentId });
  await submit("benchmark.save", { ...LOOKOUT, title: "Greetings", runs: 2 });
  const texts = { statement: "A boat nears.", rubric: "It hails.", check: "", heldOut: false };
  await submit("case.save", { ...GREETINGS, ...texts });
  await submit("optimise.start", { benchmark: GREETINGS, rounds: 1, runs: 2, parallel: 1 });
}

export function optimisationsOf({ latest }: Engine) {
  return latest("optimisations", { benchmark: GREETINGS }).then((event) => event.optimisations);
}

export async function importUnderstudy({ submit, query }: Engine, name: string) {
  const bytes = await query("snapshot.export", { agent: LOOKOUT, name });
  return submit("import.files", { files: [{ path: "lookout.tar.gz", bytes }] });
}

export async function raiseLookout(engine: Engine, model: ModelServer, server: SignInServer) {
  const { submit, query } = engine;
  // Two runs and their judging before the change, two turns of the optimiser, and the same after.
  model.enqueue(...Array(10).fill(playLookout));
  await beginOptimising(engine);
  await until("the optimisation's end", async () => (await optimisationsOf(engine))[0]?.ending);

  const agent = LOOKOUT;
  const mcpServers = {
    charts: { url: `${server.origin}/charts`, headers: { "X-Api-Key": CHART_KEY } },
    office: { url: server.url },
  };
  await submit("mcp.add", { agent, text: JSON.stringify({ mcpServers }) });
  const redirectUrl = "https://app.test/mcp/callback";
  const consent = await fetch(await submit("mcp.signIn", { agent, name: "office", redirectUrl }));
  const [, back] = /href="([^"]+)"/.exec(await consent.text());
  await submit("mcp.finishSignIn", Object.fromEntries(new URL(back).searchParams));

  const entries = Object.entries(OWN_FILES).map(([path, text]) => {
    return { path, kind: "file", bytes: encodeText(text) };
  });
  await submit("file.put", { place: { agent }, entries });
  for (const { files } of await query("extension.list", agent)) {
    await submit("extension.approve", { agent, files });
  }
  await submit("hooks.save", { agent, hook: HOOK });
  const name = await submit("snapshot.create", { agent });
  // The first hook's approval now lives only beside the snapshot.
  await submit("hooks.save", { agent, hook: { ...HOOK, command: "echo again" }, replaces: HOOK });
  await importUnderstudy(engine, name);
  await submit("agent.configure", {
    agent: UNDERSTUDY,
    changes: [{ path: ["name"], value: "Understudy" }],
  });
}
