import type { Feature, FeatureHost, Publisher } from "../feature.ts";
import type { OpenRuntime } from "../ports.ts";
import {
  type AppEvent,
  type Client,
  commands,
  type EventOf,
  queries,
  type Topic,
} from "../protocol/client/index.ts";
import { attempt } from "../protocol/failure.ts";
import { DEFAULT_AGENT, DEFAULT_PROJECT } from "../protocol/summary.ts";
import { ensureAgent } from "../state/agent.ts";
import type { AgentRef } from "../state/layout.ts";
import { ensureProject } from "../state/project-config.ts";
import { dispatcher, oncePerId } from "./dispatch.ts";
import { FEATURES } from "./features.ts";
import type { ModelServiceOptions } from "./models.ts";
import { createProjectModels } from "./project-models.ts";
import { createRouting } from "./routing.ts";
import type { Services } from "./services.ts";
import { createSessionCommands } from "./session-commands.ts";
import { createSessionQueries } from "./session-queries.ts";
import { Sessions } from "./sessions.ts";
import { createSetup } from "./setup.ts";

export interface EnginePorts
  extends
    Omit<Services, "agent" | "models" | "features">,
    Pick<ModelServiceOptions, "fetch" | "fetchModel" | "variables" | "model" | "serveOnDevice"> {
  agent?: AgentRef;
  sendWeb?: FeatureHost["sendWeb"];
  otherSessions?: FeatureHost["otherSessions"];
  takeLock?: FeatureHost["takeLock"];
  wholeStore?: FeatureHost["wholeStore"];
  featureList?: ((host: FeatureHost) => Feature)[];
  /** A task that was left open waits for `session.continue`, or is closed by `session.send`. */
  leavesOpenTasks?: boolean;
}

const defaultAgent = { projectId: DEFAULT_PROJECT, agentId: DEFAULT_AGENT };

/** Starts an engine on a data root, takes up the tasks left open there, and answers clients. */
export async function startEngine(ports: EnginePorts): Promise<Client> {
  const { agent = defaultAgent, featureList = FEATURES } = ports;
  const appListeners = new Set<(event: AppEvent) => void>();
  const announce = (event: AppEvent): void => appListeners.forEach((listener) => listener(event));

  const features: Feature[] = [];
  const openRuntime: OpenRuntime = (ground, id) =>
    features.map((one) => one.openRuntime?.(ground, id)).find(Boolean) ??
    ports.openRuntime(ground, id);

  const models = createProjectModels({
    ...ports,
    projectId: agent.projectId,
    fetchThrough: (runner) => features.map((one) => one.fetchThrough?.(runner)).find(Boolean),
    onChange: () => announce({ type: "models_changed" }),
  });
  const services: Services = { ...ports, agent, models, openRuntime, features };
  const sessions = new Sessions(services, announce);
  const newSession: FeatureHost["newSession"] = (like, place) => sessions.addLike(like, place);
  const webThrough: FeatureHost["webThrough"] = (runner) =>
    features.map((one) => one.webThrough?.(runner)).find(Boolean);
  const core: Feature = {
    commands: createSessionCommands(sessions, services),
    queries: createSessionQueries(sessions, services),
    topics: {
      app(_topic, listener, signal) {
        const { summaries, storageFault } = sessions;
        listener({ type: "snapshot", sessions: summaries, storageFault });
        appListeners.add(listener);
        signal.addEventListener("abort", () => appListeners.delete(listener));
      },
      session: ({ sessionId, from }, listener, signal) =>
        void sessions.find(sessionId)?.subscribe(from, listener, signal),
    },
  };
  const routing = createRouting(() =>
    createClient([core, createSetup(sessions, services), models, ...features]),
  );
  const host = {
    ...ports,
    agent,
    models,
    openRuntime,
    sessions,
    announce,
    newSession,
    webThrough,
    routing,
    features,
  };
  features.push(...featureList.map((create) => create(host)));

  // On a full disk the engine must still start, so that the person can read, export and delete.
  await attempt(async () => {
    await ensureProject(ports.files, agent.projectId);
    await ensureAgent(ports.files, agent);
  });
  for (const feature of features) await attempt(() => feature.load?.());
  await sessions.load();
  if (!ports.leavesOpenTasks) {
    sessions.recover();
    for (const feature of features) feature.onStart?.();
  }

  return routing.client;
}

function createClient(features: Feature[]): Client {
  const submit = oncePerId(dispatcher(commands, merge(features.map((one) => one.commands))));
  const query = dispatcher(queries, merge(features.map((one) => one.queries)));
  const topics = merge(features.map((one) => one.topics));

  function subscribe(topic: Topic, listener: (event: EventOf<Topic>) => void): () => void {
    const ended = new AbortController();
    const publish = topics[topic.name] as Publisher<Topic> | undefined;
    publish?.(topic, listener, ended.signal);
    return () => ended.abort();
  }

  // The schemas have checked at run time what these types promise.
  return {
    submit: (name, input, id = crypto.randomUUID()) => submit(name, input, id),
    query: (name, input) => query(name, input, ""),
    subscribe,
  } as Client;
}

function merge<Table extends object>(tables: (Table | undefined)[]): Partial<Table> {
  return tables.reduce<Partial<Table>>((all, table) => ({ ...all, ...table }), {});
}
