// Reads MCP servers as the usual clients write them.
import { z } from "zod";
import { isRecord, valueAt } from "../../protocol/config-path.ts";
import { configError, keyName } from "../../state/config-error.ts";
import { withoutNulls } from "../../state/json-file.ts";
import { isServer } from "../../state/mcp-secrets.ts";

export const MCP_FILE = "mcp.json";

type Path = (string | number)[];
type Texts = Record<string, string>;

export interface LocalEndpoint {
  transport: "stdio";
  command: string;
  args: string[];
  env: Texts;
  cwd?: string;
}

export interface RemoteEndpoint {
  /** `auto` tries Streamable HTTP, then SSE. */
  transport: "http" | "sse" | "auto";
  url: string;
  headers: Texts;
}

export type Endpoint = LocalEndpoint | RemoteEndpoint;

export interface ServerConfig {
  /** References such as `${TOKEN}` are not yet filled in. */
  endpoint: Endpoint;
  isOff: boolean;
  /** For every tool, in place of its own hint. */
  permission?: "r" | "rw";
  timeoutMs?: number;
  connectTimeoutMs: number;
  only?: string[];
  except: string[];
  oauthClientId?: string;
}

/** A server as a file has it. */
export interface ServerEntry {
  name: string;
  written: unknown;
  file: string;
  /** Where it is in its file. */
  path: Path;
  /** VS Code's descriptions of what `${input:id}` asks for. */
  inputs: { id: string; description?: string }[];
}

/** Where the servers may be, the most usual first. */
const CONTAINERS = [
  ["mcpServers"],
  ["servers"],
  ["mcp", "servers"],
  ["mcp"],
  ["context_servers"],
  ["mcp_servers"],
  ["tools", "mcpServers"],
];
const TRANSPORTS = new Map<string, Endpoint["transport"]>([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "http"],
  ["streamablehttp", "http"],
  ["sse", "sse"],
  ["remote", "auto"],
]);

const text = z.union([z.string(), z.number(), z.boolean()], "expected text").transform(String);
const flag = z.union([z.boolean(), z.stringbool()], "expected true or false");
const milliseconds = z.coerce
  .number("expected milliseconds")
  .positive()
  .max(2 ** 31 - 1);
const variables = z.record(z.string(), text);
const names = z.array(z.string());
const inputsSchema = z
  .array(z.object({ id: z.string(), description: z.string().optional() }))
  .catch([]);

const entrySchema = z
  .object({
    type: z.string(),
    transport: z.string(),
    command: z.union([z.string().trim(), z.array(text)], "expected text"),
    args: z.array(text, "expected a list"),
    env: variables,
    environment: variables,
    cwd: z.string(),
    url: z.string().trim(),
    serverUrl: z.string().trim(),
    httpUrl: z.string().trim(),
    headers: variables,
    oauth: z.object({ clientId: z.string().optional() }).catch({}),
    disabled: flag,
    enabled: flag,
    permission: z.enum(["r", "rw", "auto"]),
    timeoutMs: milliseconds,
    connectTimeoutMs: milliseconds,
    tools: z.union([names, z.literal("*").transform(() => ["*"])], "expected a list of names"),
    includeTools: names,
    excludeTools: names,
    disabledTools: names,
  })
  .partial();

/** The path of the map or list that holds a file's servers. */
export function containerIn(data: unknown): string[] {
  return (
    CONTAINERS.find(
      (path) => !isServer(valueAt(data, path)) && valueAt(data, path) !== undefined,
    ) ?? []
  );
}

export function entriesIn(
  file: string,
  data: unknown,
  container = containerIn(data),
): ServerEntry[] {
  const inputs = inputsSchema.parse(valueAt(data, ["inputs"]) ?? valueAt(data, ["mcp", "inputs"]));
  const entry = (name: string, written: unknown, path: Path): ServerEntry => {
    const own = inputsSchema.parse(valueAt(written, ["inputs"]));
    return { name, written, file, path, inputs: [...own, ...inputs] };
  };
  const servers = valueAt(data, container) ?? {};
  if (isServer(servers)) return [entry(nameOf(servers), servers, container)];
  if (Array.isArray(servers)) {
    return servers.map((one: unknown, index) =>
      entry(nameOf(one), valueAt(one, ["config"]) ?? one, [...container, index]),
    );
  }
  if (!isRecord(servers))
    throw configError({ file, key: keyName(container) }, "expected servers by name.");
  return Object.entries(servers)
    .filter(([name]) => container.length > 0 || !["inputs", "$schema"].includes(name))
    .map(([name, written]) => entry(name, written, [...container, name]));
}

/** Throws `bad_config`, in words that quote no value. */
export function configOf({ written, file, path }: ServerEntry): ServerConfig {
  const fault = (problem: string, inner: PropertyKey[] = []): Error =>
    configError({ file, key: keyName([...path, ...inner]) }, problem);
  if (!isRecord(written)) throw fault("expected a server, with a command or a url.");
  const parsed = entrySchema.safeParse(withoutNulls(written));
  if (!parsed.success)
    throw fault(`${parsed.error.issues[0]?.message ?? ""}.`, parsed.error.issues[0]?.path);

  const { data } = parsed;
  const [command, ...leading] = [data.command ?? []].flat();
  const url = data.url ?? data.serverUrl ?? data.httpUrl;
  const kind = (data.type ?? data.transport)?.trim().toLowerCase().replace(/[-_ ]/g, "");
  const transport = kind ? TRANSPORTS.get(kind) : command ? "stdio" : "auto";
  if (!transport) throw fault("expected stdio, http or sse.", [data.type ? "type" : "transport"]);

  function endpoint(by: Endpoint["transport"]): Endpoint {
    if (by === "stdio") {
      if (!command) throw fault("a command is missing.");
      const args = [...leading, ...(data.args ?? [])];
      return {
        transport: by,
        command,
        args,
        env: data.env ?? data.environment ?? {},
        cwd: data.cwd,
      };
    }
    if (!url) throw fault(kind ? "a url is missing." : "expected a command or a url.");
    if (!/^(https?:\/\/|\$|\{env:)/i.test(url))
      throw fault("expected an http:// or https:// address.", ["url"]);
    return { transport: by, url, headers: data.headers ?? {} };
  }

  const only = data.tools ?? data.includeTools;
  return {
    endpoint: endpoint(transport),
    isOff: data.disabled ?? data.enabled === false,
    permission: data.permission === "auto" ? undefined : data.permission,
    timeoutMs: data.timeoutMs,
    connectTimeoutMs: data.connectTimeoutMs ?? 10_000,
    only: only?.includes("*") ? undefined : only,
    except: data.excludeTools ?? data.disabledTools ?? [],
    oauthClientId: data.oauth?.clientId,
  };
}

/** Says so if the entry counts on something that Floe does not do. */
export function unheededIn({ written, file, path }: ServerEntry): string[] {
  if (!valueAt(written, ["envFile"])) return [];
  const problem = "that file is not read. Put its variables in the vault.";
  return [configError({ file, key: keyName([...path, "envFile"]) }, problem).message];
}

/** A server that comes alone is named after its host or its program. */
function nameOf(server: unknown): string {
  const [name, url, command] = ["name", "url", "command"].map((key) => valueAt(server, [key]));
  if (typeof name === "string") return name;
  if (typeof url === "string" && URL.canParse(url)) {
    const label = new URL(url).hostname.split(".").at(-2) ?? "";
    return /[a-z]/.test(label) ? label : "local";
  }
  return (typeof command === "string" && /([\w-]+)(\.\w+)?$/.exec(command)?.[1]) || "server";
}
