// The ports that this machine gives an engine, whether that lives for a task or for months.
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  agentDirectory,
  type AgentRef,
  type EnginePorts,
  type Feature,
  type Ground,
  type Model,
  type Runtime,
  systemClock,
  type Tool,
  type Variables,
} from "../../worker/index.ts";
import type { Client } from "../../worker/protocol/client/index.ts";
import type { Result } from "../../worker/protocol/failure.ts";
import { isWithin } from "../../worker/protocol/paths.ts";
import { createDiskCheckpoints } from "./checkpoints/store.ts";
import { createConfinedRoot } from "./confinement/root.ts";
import { confinedRuntimes } from "./confinement/runtime.ts";
import { ensureDataRoot } from "./data-root.ts";
import { createDiskFiles } from "./files.ts";
import { takeLock } from "./lock.ts";
import { fetchModel } from "./model-request.ts";
import { createLocalRuntime, type LocalRuntime } from "./runtime.ts";
import { shrinkOnNode } from "./shrink-image.ts";
import { readCatalogue } from "./traces/catalogue.ts";
import { createVariables, keyVariablesIn } from "./variables.ts";
import { sendWeb } from "./web-request.ts";

/** An agent in a data root. */
export interface Place extends AgentRef {
  root: string;
}

/** What a program may put in the place of Floe's own parts. */
export interface Parts {
  model?: Model;
  tools?: Tool[];
  /** Is given real paths. */
  runtime?: (ground: Ground) => Runtime;
}

export interface MachineOptions extends Parts {
  /** Its `.env` is searched for keys. */
  workspace?: string;
  /** Keeps tools inside their session's folders. */
  confine?: boolean;
  /** Every session works on a copy of its agent, as a benchmark's do. */
  agentsAreFrozen?: boolean;
  /** What the commands on this ground inherit, if not this process's environment. */
  environmentOf?: (ground: Ground) => NodeJS.ProcessEnv | undefined;
}

export interface Machine {
  ports: Omit<EnginePorts, "store"> & { variables: Variables };
  /** Offers the program's tools, and hides keys as each task begins. */
  feature: () => Feature;
  /** Keeps the variables that models now read their keys from out of commands. */
  hideKeys(): Promise<void>;
  endCommands(where?: (ground: Ground) => boolean): Promise<void>;
}

export async function openMachine(place: Place, options: MachineOptions): Promise<Machine> {
  const { root, ...agent } = place;
  const { workspace, model, tools = [], runtime, confine, environmentOf } = options;
  await ensureDataRoot(root);
  const files = confine ? createConfinedRoot(root, options) : createDiskFiles(root);
  const open = confine ? confinedRuntimes(root) : createLocalRuntime;
  const hiddenVariables = new Set<string>();
  const opened: LocalRuntime[] = [];

  async function hideKeys(): Promise<void> {
    for (const name of await keyVariablesIn(files, [agent.projectId])) hiddenVariables.add(name);
  }

  function openLocal(ground: Ground): Runtime {
    const environment = (): NodeJS.ProcessEnv | undefined => environmentOf?.(ground);
    const local = open(ground, { hiddenVariables, environment, unref: true });
    opened.push(local);
    return { ...local, checkpoints: createDiskCheckpoints(root, ground) };
  }

  await hideKeys();
  return {
    ports: {
      agent,
      files,
      rootPath: root,
      openRuntime: (ground) => (runtime ?? openLocal)(realGround(place, ground)),
      fetch,
      fetchModel,
      sendWeb,
      clock: systemClock,
      shrinkImage: shrinkOnNode,
      variables: createVariables([process.cwd(), ...(workspace ? [workspace] : []), root]),
      model,
      otherSessions: async () => (await readCatalogue(root)).sessions,
      takeLock: (name) => takeLock(root, name),
    },
    feature: () => ({ tools: () => hideKeys().then(() => tools) }),
    hideKeys,
    async endCommands(where = () => true) {
      await Promise.all(opened.filter(({ ground }) => where(ground)).map((one) => one.endAll()));
    },
  };
}

/** The engine names a file from the top of the data root, and a person needs its real path. */
export function namingRealFiles(client: Client, root: string): Client {
  function located<Value>(result: Result<Value>): Result<Value> {
    const [, projectId] = (!result.ok && /^\/([^/\s]+)\//.exec(result.error.message)) || [];
    if (result.ok || !projectId || !existsSync(join(root, projectId, "agents"))) return result;
    return { ok: false, error: { ...result.error, message: root + result.error.message } };
  }
  return {
    ...client,
    submit: (name, input, id) => client.submit(name, input, id).then(located),
    query: (name, input) => client.query(name, input).then(located),
  };
}

function realGround(place: Place, { workspace, agentState, scratchpad }: Ground): Ground {
  // An import makes workspaces for other agents than the engine's own.
  const isAgents = isWithin(workspace, agentState.split("/", 4).join("/"));
  return {
    workspace: isAgents ? join(place.root, workspace) : realWorkspace(place, workspace),
    agentState: join(place.root, agentState),
    scratchpad: join(place.root, scratchpad),
  };
}

/** A session's workspace is a folder of this machine, or one that the engine made for its agent. */
export function realWorkspace(place: Place, workspace: string): string {
  return isWithin(workspace, agentDirectory(place)) ? join(place.root, workspace) : workspace;
}
