import type { FeatureHost } from "../../feature.ts";
import type { Files } from "../../ports.ts";
import type { ExtensionFile, ExtensionView } from "../../protocol/client/extensions.ts";
import { FloeError, toFailure } from "../../protocol/failure.ts";
import { nameOf } from "../../protocol/paths.ts";
import { configError } from "../../state/config-error.ts";
import { type AgentRef, agentStateDirectory } from "../../state/layout.ts";
import { listOptionalFolder } from "../../state/optional-folder.ts";
import { readOptionalText } from "../../state/optional-text.ts";
import type { Runnable } from "../../state/trust.ts";
import { trustIn } from "../../state/trust-watch.ts";
import type { Tool } from "../../tools/index.ts";
import { COMMAND_FILE, readCommand } from "./custom-command.ts";
import { readTool, TOOL_FILE } from "./custom-tool.ts";

export const TRUST_KIND = "extensions";
/** What file managers and interpreters leave in a folder. */
const CLUTTER = /^(\.|__pycache__$|node_modules$|thumbs\.db$|desktop\.ini$)/i;

export interface Extension extends ExtensionView {
  tool?: Tool;
  prompt?: string;
}

type Reading = Pick<Extension, "description" | "hint" | "files" | "tool" | "prompt" | "problem">;

export function runnableOf({ agentId }: AgentRef, { path, text }: ExtensionFile): Runnable {
  return { key: `${agentId}/${path}`, content: text };
}

/** A folder inside it comes with no text. */
export async function readFolder(
  files: Files,
  agent: AgentRef,
  folder: "tools" | "commands",
): Promise<ExtensionFile[]> {
  const root = `${agentStateDirectory(agent)}/${folder}`;
  const children = await listOptionalFolder(files, root);
  const names = children.map(({ name }) => name).filter((name) => !CLUTTER.test(name));
  return Promise.all(
    names.sort().map(async (name) => ({
      path: `${folder}/${name}`,
      text: await readOptionalText(files, `${root}/${name}`),
    })),
  );
}

/** Every file in tools/ is a tool, a script that one names, or listed as broken. */
export async function listTools(
  host: FeatureHost,
  agent: AgentRef,
  builtin: string[],
): Promise<Extension[]> {
  const all = await readFolder(host.files, agent, "tools");
  const scripts = all.filter(({ path }) => !TOOL_FILE.test(path));
  const definitions = all.filter(({ path }) => TOOL_FILE.test(path));
  const isStray = ({ path }: ExtensionFile): boolean =>
    !definitions.some(({ text }) => text.includes(nameOf(path)));

  return describe(
    host,
    agent,
    "tool",
    [...definitions, ...scripts.filter(isStray)],
    (name, file) => {
      if (!TOOL_FILE.test(file.path)) {
        throw configError({ file: file.path }, "a tool is a .yaml file, and none names this one.");
      }
      if (builtin.includes(name)) {
        throw configError({ file: file.path }, "a built-in tool has this name.");
      }
      const { tool, command, ignored } = readTool(name, file, () =>
        expectUnchanged(host, agent, name),
      );
      const used = scripts.filter(({ path }) => command.includes(nameOf(path)));
      return { tool, description: tool.description, files: [file, ...used], problem: ignored[0] };
    },
  );
}

/** The agent may have changed a script since its task began. */
async function expectUnchanged(host: FeatureHost, agent: AgentRef, name: string): Promise<void> {
  const now = (await listTools(host, agent, [])).find((one) => one.name === name);
  if (now?.state === "ready") return;
  throw new FloeError("unapproved", `${name} was changed, and waits for the user's approval.`);
}

export async function listCommands(host: FeatureHost, agent: AgentRef): Promise<Extension[]> {
  const all = await readFolder(host.files, agent, "commands");
  return describe(host, agent, "command", all, (stem, file) => {
    if (!COMMAND_FILE.test(file.path)) {
      throw configError({ file: file.path }, "a command is a .md file directly in commands/.");
    }
    return { ...readCommand(stem, file), files: [file] };
  });
}

async function describe(
  host: FeatureHost,
  agent: AgentRef,
  kind: Extension["kind"],
  files: ExtensionFile[],
  read: (name: string, file: ExtensionFile) => Reading,
): Promise<Extension[]> {
  const trust = trustIn(host, agent.projectId, TRUST_KIND);
  const found: Extension[] = [];
  for (const file of files) {
    const stem = nameOf(file.path).replace(/\.[^.]+$/, "");
    const name = kind === "command" ? stem.toLowerCase() : stem;
    try {
      const reading = read(name, file);
      if (found.some((one) => one.name === name && one.state !== "broken")) {
        throw configError({ file: file.path }, `another file already defines ${name}.`);
      }
      const verdicts = reading.files.map((one) => trust.allows(runnableOf(agent, one)));
      const isApproved = (await Promise.all(verdicts)).every(Boolean);
      found.push({ kind, name, ...reading, state: isApproved ? "ready" : "unapproved" });
    } catch (thrown) {
      const problem = toFailure(thrown).message;
      found.push({ kind, name, description: "", files: [file], state: "broken", problem });
    }
  }
  return found;
}
