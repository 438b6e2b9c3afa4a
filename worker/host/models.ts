import { createTourModel } from "../features/tour/model.ts";
import { catalogueModels } from "../models/catalogue/catalogue.ts";
import { PRESETS } from "../models/catalogue/presets.ts";
import { createEmbedder } from "../models/embedder.ts";
import { createModel } from "../models/model.ts";
import { diagnose, greet } from "../models/setup/diagnose.ts";
import { discoverModels } from "../models/setup/discover.ts";
import { embeddingEntryFrom, withEmbedding } from "../models/setup/embedding.ts";
import {
  chatEntries,
  defaultEntry,
  entryFrom,
  findEntry,
  keyFor,
  refOf,
  requireEntry,
  withDefault,
  withModel,
  withoutModel,
} from "../models/setup/entries.ts";
import { openWithKey, withFoundKey } from "../models/setup/key-search.ts";
import { maskKey } from "../models/setup/keys.ts";
import { resolveAccess, resolveEndpoint, viewOf } from "../models/setup/resolve.ts";
import type { Platform } from "../models/transport.ts";
import type {
  Clock,
  Embedder,
  Fetch,
  Files,
  Model,
  ModelFetch,
  ServeOnDevice,
  Variables,
} from "../ports.ts";
import type { modelCommands, modelQueries, ModelView } from "../protocol/client/models.ts";
import type { Handlers } from "../protocol/client/operation.ts";
import { FloeError } from "../protocol/failure.ts";
import { isSameModel, type ModelRef, TOUR_MODEL } from "../protocol/model.ts";
import { isOnDevice, ON_DEVICE_CONTEXT } from "../protocol/on-device.ts";
import { DEFAULT_PROJECT } from "../protocol/summary.ts";
import {
  type ModelEntry,
  type ProjectConfig,
  readProjectConfig,
  updateProjectConfig,
} from "../state/project-config.ts";

export interface ModelServiceOptions {
  files: Files;
  fetch: Fetch;
  /** Used in place of `fetch`, where that is a poor fit. */
  fetchModel?: ModelFetch;
  clock: Clock;
  projectId?: string;
  /** Where keys are looked for that an entry does not hold. A browser has no such place. */
  variables?: Variables;
  /** A model with no entry, which is then the default. */
  model?: Model;
  /** For an entry that names a runner. */
  fetchThrough?: (runner: string) => Fetch | undefined;
  /** Only a browser has it. */
  serveOnDevice?: ServeOnDevice;
  /** Called once a change to the models is stored. */
  onChange: () => void;
}

export interface ModelService {
  commands: Handlers<typeof modelCommands>;
  queries: Handlers<typeof modelQueries>;
  /** Throws `model_missing` for a model that has no entry. */
  open(ref: ModelRef): Promise<Model>;
  defaultRef(): Promise<ModelRef | undefined>;
  embedder(): Promise<Embedder | undefined>;
}

/** The project's models. The file is read afresh each time, since people also edit it by hand. */
export function createModelService(options: ModelServiceOptions): ModelService {
  const { files, clock, projectId = DEFAULT_PROJECT, variables, model, onChange } = options;
  const platformFor = (entry: Routed): Platform => ({ fetch: fetchFor(entry, options), clock });
  const read = (): Promise<ProjectConfig> => readProjectConfig(files, projectId);

  async function update(change: (config: ProjectConfig) => ProjectConfig): Promise<ProjectConfig> {
    const config = await updateProjectConfig(files, projectId, change);
    onChange();
    return config;
  }

  async function connect(entry: ModelEntry): Promise<Model> {
    return createModel(await resolveEndpoint(entry), platformFor(entry));
  }

  async function connectEmbedder(entry: ModelEntry): Promise<Embedder> {
    const keyed = variables && (await withFoundKey(entry, variables));
    return createEmbedder(await resolveEndpoint(keyed ?? entry), platformFor(entry));
  }

  return {
    commands: {
      "model.save": async (draft) => {
        const config = await update((before) => withModel(before, draft));
        return viewIn(config, requireEntry(config, draft));
      },
      "model.remove": async (ref) => {
        await update((config) => withoutModel(config, ref));
      },
      "model.setDefault": async (ref) => {
        await update((config) => withDefault(config, ref));
      },
      "model.setVision": async (ref) => {
        await update((config) => ({ ...config, vision_model: refOf(requireEntry(config, ref)) }));
      },
      "model.setEmbedding": async ({ model: draft }) => {
        const entry = draft && embeddingEntryFrom(await read(), draft);
        if (entry)
          await (await connectEmbedder(entry)).embed(["Floe"], new AbortController().signal);
        await update((config) => withEmbedding(config, entry));
      },
    },

    queries: {
      "model.list": async () => {
        const config = await read();
        return Promise.all(chatEntries(config).map((entry) => viewIn(config, entry)));
      },
      "model.embedding": async () => {
        const config = await read();
        const entry = config.embedding_model && findEntry(config, config.embedding_model);
        return entry && viewIn(config, entry);
      },
      "model.presets": () => PRESETS,
      "model.catalogue": ({ provider }) => catalogueModels(provider),
      "model.savedKey": async (connection) =>
        maskKey(keyFor(await read(), { ...connection, api_key: undefined })),
      "model.discover": async (connection) => {
        const access = resolveAccess({ ...connection, api_key: keyFor(await read(), connection) });
        const platform = platformFor(connection);
        return diagnose(access, (baseUrl) => discoverModels({ ...access, baseUrl }, platform));
      },
      "model.test": async (draft) => {
        const entry = entryFrom(await read(), draft);
        const [endpoint, platform] = [await resolveEndpoint(entry), platformFor(entry)];
        return diagnose(endpoint, (baseUrl) =>
          greet(createModel({ ...endpoint, baseUrl }, platform), () => clock.now()),
        );
      },
    },

    async open(ref) {
      if (isSameModel(ref, TOUR_MODEL)) return createTourModel(clock);
      if (model && isSameModel(ref, model.ref)) return model;
      const entry = requireEntry(await read(), ref);
      return variables ? openWithKey(entry, variables, connect) : connect(entry);
    },

    async defaultRef() {
      if (model) return model.ref;
      const entry = defaultEntry(await read());
      return entry && refOf(entry);
    },

    async embedder() {
      const config = await read();
      const ref = config.embedding_model;
      return ref && connectEmbedder(requireEntry(config, ref));
    },
  };
}

type Routed = Pick<ModelEntry, "provider" | "client_type" | "runner" | "context_window"> & {
  model_id?: string;
};

function fetchFor(
  entry: Routed,
  { fetch, fetchModel = fetch, fetchThrough, serveOnDevice }: ModelServiceOptions,
): ModelFetch {
  const { runner, model_id: file = "", context_window: contextWindow = ON_DEVICE_CONTEXT } = entry;
  // Away from the browser there is no link, and the runner's machine is this one.
  if (!isOnDevice(entry)) return (runner ? fetchThrough?.(runner) : undefined) ?? fetchModel;
  if (serveOnDevice) return serveOnDevice({ file, contextWindow });
  const advice = "Here, serve the file with Ollama or llama.cpp.";
  throw new FloeError("model_missing", `${file} runs only in the browser. ${advice}`);
}

function viewIn(config: ProjectConfig, entry: ModelEntry): Promise<ModelView> {
  const isVision = config.vision_model && isSameModel(entry, config.vision_model);
  return viewOf(entry, entry === defaultEntry(config), isVision);
}
