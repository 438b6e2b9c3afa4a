// An agent's hooks as the person lists and changes them.
import type { Feature, FeatureHost } from "../../feature.ts";
import type { ConfigChange } from "../../protocol/client/agents.ts";
import type { Hook, HookList } from "../../protocol/client/hooks.ts";
import { isRecord } from "../../protocol/config-path.ts";
import { DEFAULT_HOOK_TIMEOUT } from "../../protocol/hooks.ts";
import { attempt, FloeError } from "../../protocol/failure.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";
import {
  agentConfigPath,
  changeAgentConfig,
  CONFIG_FILE,
  expectAgent,
  readAgentConfig,
} from "../../state/agent.ts";
import type { AgentRef } from "../../state/layout.ts";
import { readOptionalText } from "../../state/optional-text.ts";
import type { Runnable } from "../../state/trust.ts";
import { trustIn } from "../../state/trust-watch.ts";
import { type HookConfig, hooksInPaste, hooksInYaml } from "./config.ts";
import { matcherProblem } from "./matcher.ts";

export const TRUST_KIND = "hooks";

/** A hook has no name, so it is known by all that it says. */
export function runnableOf({ agentId }: AgentRef, hook: Hook): Runnable {
  const content = identityOf(hook);
  return { key: `${agentId}/${content}`, content };
}

/** `areLost` if the agent's file seems to have hooks, but is too broken to tell which. */
export async function readHooks(
  { files }: FeatureHost,
  agent: AgentRef,
): Promise<HookConfig & { areLost: boolean }> {
  const text = await readOptionalText(files, agentConfigPath(agent));
  const read = await attempt(() => hooksInYaml(CONFIG_FILE, text));
  if (read.ok) return { ...read.value, areLost: false };
  return { found: [], problems: [read.error.message], areLost: /^[^#\n]*\bhooks\b/m.test(text) };
}

/** One that is written twice counts once. */
export async function listHooks(
  host: FeatureHost,
  agent: AgentRef,
  config?: HookConfig,
): Promise<HookList> {
  const { found, problems } = config ?? (await readHooks(host, agent));
  const trust = trustIn(host, agent.projectId, TRUST_KIND);
  const hooks = distinct(found.map(({ hook }) => hook)).map(async (hook) => ({
    hook,
    isApproved: await trust.allows(runnableOf(agent, hook)),
  }));
  return { hooks: await Promise.all(hooks), problems };
}

export function hookSettings(host: FeatureHost): Pick<Feature, "commands" | "queries"> {
  // A hook is changed by its place in a list, which another change would move.
  const inOrder = oneAtATime();

  async function approve(agent: AgentRef, hooks: Hook[]): Promise<void> {
    const trust = trustIn(host, agent.projectId, TRUST_KIND);
    for (const hook of hooks) await trust.approve(runnableOf(agent, hook));
    host.announce({ type: "agents_changed" });
  }

  /** Returns how many of `hooks` are new. */
  async function add(agent: AgentRef, hooks: Hook[]): Promise<number> {
    await expectAgent(host.files, agent);
    const known = (await readHooks(host, agent)).found.map(({ hook }) => identityOf(hook));
    const added = distinct(hooks).filter((hook) => !known.includes(identityOf(hook)));
    for (const hook of added) {
      const { config, problem } = await readAgentConfig(host.files, agent);
      if (problem) throw new FloeError("bad_config", problem);
      const groups = isRecord(config.hooks) ? config.hooks[hook.event] : undefined;
      const path = ["hooks", hook.event, Array.isArray(groups) ? groups.length : 0];
      await changeAgentConfig(host.files, agent, [{ path, value: groupOf(hook) }]);
    }
    await approve(agent, hooks);
    return added.length;
  }

  async function remove(agent: AgentRef, gone: Hook): Promise<void> {
    const { found } = await readHooks(host, agent);
    const isGone = ({ hook }: { hook: Hook }): boolean => identityOf(hook) === identityOf(gone);
    const groupPath = (path: ConfigChange["path"]): ConfigChange["path"] =>
      path.at(-2) === "hooks" ? path.slice(0, -2) : path;
    const { config } = await readAgentConfig(host.files, agent);
    const changes = found.filter(isGone).map(({ path }) => {
      const handlers = path
        .slice(0, -1)
        .reduce<unknown>((at, key) => Reflect.get(Object(at), key), config);
      const isLast = Array.isArray(handlers) && handlers.length === 1;
      return { path: isLast ? groupPath(path) : path };
    });
    // From the end, since each removal renumbers what follows it.
    await changeAgentConfig(host.files, agent, changes.reverse());
    await trustIn(host, agent.projectId, TRUST_KIND).forget(runnableOf(agent, gone).key);
    host.announce({ type: "agents_changed" });
  }

  return {
    commands: {
      async "hooks.save"({ agent, hook, replaces }) {
        const problem = matcherProblem(hook.matcher);
        if (problem) throw new FloeError("bad_input", `Tools: ${problem}`);
        await inOrder(async () => {
          await add(agent, [hook]);
          if (replaces && identityOf(replaces) !== identityOf(hook)) await remove(agent, replaces);
        });
      },
      async "hooks.import"({ agent, text, file }) {
        const { found, problems } = hooksInPaste(text, file);
        if (found.length === 0) {
          const why = problems.join(" ") || "The text holds no PreToolUse or PostToolUse hook.";
          throw new FloeError("bad_input", why);
        }
        const hooks = found.map(({ hook }) => hook);
        return { added: await inOrder(() => add(agent, hooks)), skipped: problems };
      },
      "hooks.remove": ({ agent, hook }) => inOrder(() => remove(agent, hook)),
      "hooks.approve": ({ agent, hook }) => approve(agent, [hook]),
    },
    queries: { "hooks.list": ({ agent }) => listHooks(host, agent) },
  };
}

function identityOf({ event, matcher, command, timeout, fail_open, honor_unsafe }: Hook): string {
  return JSON.stringify([event, matcher, command, timeout, fail_open, honor_unsafe]);
}

function distinct(hooks: Hook[]): Hook[] {
  return [...new Map(hooks.map((hook) => [identityOf(hook), hook])).values()];
}

function groupOf({ matcher, command, timeout, fail_open, honor_unsafe }: Hook): object {
  const handler = {
    type: "command",
    command,
    ...(timeout !== DEFAULT_HOOK_TIMEOUT && { timeout }),
    ...(fail_open && { fail_open }),
    ...(honor_unsafe && { honor_unsafe }),
  };
  return { matcher, hooks: [handler] };
}
