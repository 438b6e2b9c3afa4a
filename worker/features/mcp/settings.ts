// An agent's servers as the person lists, changes and tests them.
import type { Feature, FeatureHost } from "../../feature.ts";
import type { Runtime } from "../../ports.ts";
import type { McpServerView, McpStatus } from "../../protocol/client/mcp.ts";
import { FloeError } from "../../protocol/failure.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";
import { runnerIdOf } from "../../protocol/runner-runtime.ts";
import { expectAgent } from "../../state/agent.ts";
import { type AgentRef, agentStateDirectory, scratchpadDirectory } from "../../state/layout.ts";
import { trustIn } from "../../state/trust-watch.ts";
import { examine, readEntries, runnableOf, type Server, TRUST_KIND } from "./catalogue.ts";
import type { ValidServer } from "./connection.ts";
import { addServers, entriesInPaste, findEntry, removeServer, switchServer } from "./editing.ts";
import { Keyring, type Keys } from "../../state/mcp-keyring.ts";
import type { Pool } from "./pool.ts";
import { beginSignIn, finishSignIn } from "./sign-in.ts";

export function mcpSettings(host: FeatureHost, pool: Pool): Pick<Feature, "commands" | "queries"> {
  const { files } = host;
  // A server may be changed by its place in a list, which another change would move.
  const inOrder = oneAtATime();

  async function changed(agent: AgentRef, ...names: string[]): Promise<void> {
    for (const name of names) await pool.drop(agent, name);
    host.announce({ type: "agents_changed" });
  }

  async function changeKeys(
    agent: AgentRef,
    name: string,
    change: (keys: Keys) => Keys,
  ): Promise<void> {
    await findEntry(host, agent, name);
    await new Keyring(files, agent).update(name, change);
    await changed(agent, name);
  }

  async function usable(agent: AgentRef, name: string): Promise<ValidServer> {
    const { config, obstacle, ...server } = await examine(
      host,
      agent,
      await findEntry(host, agent, name),
    );
    if (config && !obstacle) return { ...server, config };
    throw new FloeError("mcp_not_ready", obstacle?.detail ?? "It is switched off.");
  }

  /** On a disk, this machine. In the app, where the agent last worked on a runner. */
  function runtimeFor(agent: AgentRef, workspace?: string): Runtime | undefined {
    if (host.rootPath !== undefined && workspace !== undefined) {
      const scratchpad = scratchpadDirectory(agent, "mcp-test");
      return host.openRuntime({ workspace, agentState: agentStateDirectory(agent), scratchpad });
    }
    return host.sessions.all
      .filter(
        ({ journal: { summary } }) =>
          summary.projectId === agent.projectId && summary.agentId === agent.agentId,
      )
      .sort((a, b) => b.journal.summary.activeAt - a.journal.summary.activeAt)
      .find(({ journal }) => runnerIdOf(journal.summary.runtime) !== undefined)?.runtime;
  }

  async function viewOf(server: Server): Promise<McpServerView> {
    const { agent, entry, definition, config, wanted } = server;
    const endpoint = config?.endpoint;
    const isLocal = endpoint?.transport === "stdio";
    const keys = config && (await new Keyring(files, agent).of(entry.name));
    return {
      ...pool.statusOf(server),
      name: entry.name,
      definition,
      address: isLocal ? [endpoint.command, ...endpoint.args].join(" ") : (endpoint?.url ?? ""),
      isLocal,
      isSignedIn: keys?.login?.tokens !== undefined,
      values: wanted,
    };
  }

  return {
    commands: {
      async "mcp.add"({ agent, text, file, replaces }) {
        await expectAgent(files, agent);
        const names = await inOrder(() =>
          addServers(host, agent, entriesInPaste(text, file), replaces),
        );
        await changed(agent, ...names, ...(replaces === undefined ? [] : [replaces]));
        return names;
      },
      "mcp.remove": ({ agent, name }) =>
        inOrder(() => removeServer(host, agent, name)).then(() => changed(agent, name)),
      "mcp.switch": ({ agent, name, on }) =>
        inOrder(() => switchServer(host, agent, name, on)).then(() => changed(agent, name)),
      async "mcp.approve"({ agent, name, definition }) {
        const item = runnableOf(agent, await findEntry(host, agent, name));
        if (item.content === definition)
          await trustIn(host, agent.projectId, TRUST_KIND).approve(item);
        await changed(agent);
        if (item.content !== definition)
          throw new FloeError("conflict", "It has changed meanwhile. Read it again.");
      },
      "mcp.setValues": ({ agent, name, values }) =>
        changeKeys(agent, name, (keys) => ({ ...keys, values: { ...keys.values, ...values } })),
      async "mcp.test"({ agent, name, workspace }): Promise<McpStatus> {
        const connection = pool.connect(await usable(agent, name), runtimeFor(agent, workspace));
        await connection.refresh();
        await connection.end();
        return connection.status;
      },
      "mcp.signIn": async ({ agent, name, redirectUrl }) =>
        beginSignIn(host, await usable(agent, name), redirectUrl),
      async "mcp.finishSignIn"({ state, code }) {
        const { agent, name } = await finishSignIn(host, state, code);
        await changed(agent, name);
        return { agent, name };
      },
      "mcp.signOut": ({ agent, name }) => changeKeys(agent, name, ({ values }) => ({ values })),
    },
    queries: {
      async "mcp.list"({ agent }) {
        const { entries, problems } = await readEntries(host, agent);
        const views = entries.map((entry) => examine(host, agent, entry).then(viewOf));
        return { servers: await Promise.all(views), problems };
      },
    },
  };
}
