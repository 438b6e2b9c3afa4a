import { stringify } from "smol-toml";
import { z } from "zod";
import type { Files } from "../ports.ts";
import { approvalRuleSchema } from "../protocol/approval-rules.ts";
import { searchServiceSchema } from "../protocol/client/web.ts";
import { nameOf } from "../protocol/paths.ts";
import { configError, keyName } from "./config-error.ts";
import { inTurn } from "./in-turn.ts";
import { projectConfigPath } from "./layout.ts";
import { readOptionalText } from "./optional-text.ts";
import { decodeText, encodeText } from "./text.ts";
import { parseToml, PRIVATE_MODE } from "./toml-file.ts";
import { unknownKeys } from "./unknown-keys.ts";

const MAX_BYTES = 1024 * 1024;

const text = z.string("expected text in quotes");
const name = z.string("expected a name in quotes, which is required").min(1, "expected a name");
const tokens = z.preprocess(
  unquote,
  z.int("expected a whole number").positive("expected a number above zero"),
);
const price = z.preprocess(
  unquote,
  z.number("expected a number").nonnegative("expected zero or more"),
);
const modelRef = z.looseObject(
  { provider: name, model_id: name },
  'expected { provider = "…", model_id = "…" }',
);

const modelEntry = modelRef.extend({
  client_type: text.optional(),
  base_url: text.optional(),
  api_key: text.optional(),
  api_key_env: text.optional(),
  runner: text.optional(),
  /** False keeps it from the other devices, and theirs from replacing it. */
  sync: z.boolean("expected true or false").optional(),
  /** The name of the device that it came from. */
  synced_from: text.optional(),
  display_name: text.optional(),
  context_window: tokens.optional(),
  max_tokens: tokens.optional(),
  vision: z.boolean("expected true or false").optional(),
  /** It serves only for embeddings, and is not offered for chat. */
  embedding: z.boolean("expected true or false").optional(),
  pricing: z
    .looseObject(
      {
        unit: z.literal("usd_per_mtok", 'expected "usd_per_mtok"').optional(),
        cache_read: price.optional(),
        cache_write: price,
        cache_creation: price.optional(),
        output: price,
      },
      "expected a table",
    )
    .optional(),
});

const enabled = z.boolean("expected true or false").default(true);
const commandPolicy = z.looseObject({
  enabled,
  rules: z
    .array(
      z.looseObject({
        name,
        pattern: text.refine(isExpression, "expected a regular expression").optional(),
        description: text.optional(),
        enabled,
      }),
    )
    .optional(),
});

const projectConfig = z.looseObject({
  name: text.optional(),
  default_model: modelRef.optional(),
  vision_model: modelRef.optional(),
  embedding_model: modelRef.optional(),
  models: z.array(modelEntry, "expected [[models]] tables").default([]),
  approval_rules: z.array(approvalRuleSchema, "expected [[approval_rules]] tables").optional(),
  spending_caps: z
    .looseObject({ task_usd: price.optional(), day_usd: price.optional() })
    .optional(),
  screenshots: z.boolean("expected true or false").optional(),
  command_policy: commandPolicy.optional(),
  web: z
    .looseObject({
      ask: z.boolean("expected true or false").optional(),
      search: searchServiceSchema.optional(),
    })
    .optional(),
});

/** Both carry the keys that Floe does not know, so that writing them back loses none. */
export type ModelEntry = z.output<typeof modelEntry>;
export type CommandPolicy = z.output<typeof commandPolicy>;
export type ProjectConfig = z.output<typeof projectConfig>;

/** The file is read several times a turn, and parsing it is most of the cost. */
let lastRead: { toml: string; config: ProjectConfig } | undefined;

/** A missing file reads as an empty one; a broken one throws `bad_config`. It is frozen. */
export async function readProjectConfig(files: Files, projectId: string): Promise<ProjectConfig> {
  const file = projectConfigPath(projectId);
  const info = await files.stat(file);
  if (!info) return { models: [] };
  if (info.size > MAX_BYTES) throw configError({ file }, "the file is larger than 1 MiB.");
  const toml = decodeText(await files.read(file));
  if (lastRead?.toml !== toml) lastRead = { toml, config: frozen(parseProjectConfig(toml, file)) };
  return lastRead.config;
}

function frozen<Value>(value: Value): Value {
  if (typeof value === "object" && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** One message for each key that Floe keeps but does not read. */
export async function ignoredProjectKeys(files: Files, projectId: string): Promise<string[]> {
  const file = projectConfigPath(projectId);
  const toml = await readOptionalText(files, file);
  return unknownKeys(projectConfig, parseToml(toml, file)).map(
    ({ path, problem }) =>
      configError({ file: nameOf(file), line: lineOf(toml, path) }, problem).message,
  );
}

/** Reads, changes and writes as one step. A file that cannot be read is left as it is. */
export function updateProjectConfig(
  files: Files,
  projectId: string,
  change: (config: ProjectConfig) => ProjectConfig,
): Promise<ProjectConfig> {
  return inTurn(files, async () => {
    const config = change(structuredClone(await readProjectConfig(files, projectId)));
    await write(files, projectId, config);
    return config;
  });
}

/** Creates the project's configuration if there is none. */
export function ensureProject(files: Files, projectId: string): Promise<void> {
  return inTurn(files, async () => {
    if (await files.stat(projectConfigPath(projectId))) return;
    await write(files, projectId, { name: projectId, models: [] });
  });
}

function write(files: Files, projectId: string, config: ProjectConfig): Promise<void> {
  // `models = []` would make a `[[models]]` table that someone adds by hand a syntax error.
  const toml = stringify({ ...config, models: config.models.length ? config.models : undefined });
  return files.write(projectConfigPath(projectId), encodeText(toml), { mode: PRIVATE_MODE });
}

export function parseProjectConfig(toml: string, file: string): ProjectConfig {
  const parsed = projectConfig.safeParse(parseToml(toml, file));
  if (parsed.success) return parsed.data;
  const { path = [], message = "invalid value" } = parsed.error.issues[0] ?? {};
  throw configError({ file, line: lineOf(toml, path), key: keyName(path) }, `${message}.`);
}

function isExpression(source: string): boolean {
  try {
    return new RegExp(source) instanceof RegExp;
  } catch {
    return false;
  }
}

/** A number that someone put in quotes is still that number. */
function unquote(value: unknown): unknown {
  return typeof value === "string" && /^\d+(?:\.\d+)?$/.test(value) ? Number(value) : value;
}

/** The parser keeps no positions, so this follows the path down the text as far as it can. */
function lineOf(toml: string, path: readonly PropertyKey[]): number | undefined {
  const lines = toml.split("\n");
  const list = path.slice(
    0,
    path.findIndex((step) => typeof step === "number"),
  );
  const header = new RegExp(`^\\s*\\[\\[\\s*${list.join("\\.")}\\s*\\]\\]`);
  const headers = lines.flatMap((line, at) => (header.test(line) ? [at] : []));
  let [from, to] = [-1, lines.length];
  for (const step of path) {
    if (typeof step === "number") {
      [from, to] = [headers[step] ?? from, headers[step + 1] ?? to];
    } else {
      const word = String(step).replace(/\W/g, ".");
      const key = new RegExp(`^[^#=]*\\b${word}"?\\s*[=\\]]`);
      const found = lines.findIndex((line, at) => at >= from && at < to && key.test(line));
      from = Math.max(from, found);
    }
  }
  return from < 0 ? undefined : from + 1;
}
