import type { FeatureHost } from "../../feature.ts";
import type { Runtime } from "../../ports.ts";
import type { McpState, McpStatus } from "../../protocol/client/mcp.ts";
import { type Failure, FloeError, toFailure } from "../../protocol/failure.ts";
import { isSecretName } from "../../state/mcp-secrets.ts";
import type { Tool } from "../../tools/index.ts";
import { Mask } from "../../tools/mask.ts";
import { AGENT_FOLDER_NAMES, secretsOf, type Server, WORKSPACE_NAMES } from "./catalogue.ts";
import type { Endpoint, ServerConfig } from "./config.ts";
import { Keyring } from "../../state/mcp-keyring.ts";
import type { Link } from "./link.ts";
import { fillReferences } from "./references.ts";
import { asTool, type Call, chooseTools, outcomeOf, type ServerTool } from "./tools.ts";

/** `npx` may have a package to download first. */
const LONGEST_START_MS = { stdio: 120_000, remote: 30_000 };

const STATES: Partial<Record<string, McpState>> = {
  mcp_unauthorised: "needs_sign_in",
  mcp_needs_runner: "needs_runner",
};

export type ValidServer = Server & { config: ServerConfig };

export function endpointOf({ config, values }: ValidServer, runtime?: Runtime): Endpoint {
  const all = new Map(values);
  for (const name of WORKSPACE_NAMES) all.set(name, runtime?.ground.workspace ?? "");
  for (const name of AGENT_FOLDER_NAMES) all.set(name, runtime?.ground.agentState ?? "");
  return fillReferences(config.endpoint, all);
}

/** One session's use of one server, through as many links as that takes. */
export class Connection {
  status: McpStatus = { state: "untried" };
  /** As last listed. They outlast a link, since a call opens another. */
  #tools: ServerTool[] = [];
  #link?: Link;
  #opening?: Promise<Link>;
  #refreshing?: Promise<void>;
  #closed = new AbortController();
  #hasEnded = false;

  constructor(
    private readonly host: FeatureHost,
    readonly server: ValidServer,
    private readonly runtime: Runtime | undefined,
    private readonly onStatus: (status: McpStatus) => void,
  ) {}

  get isRefreshing(): boolean {
    return this.#refreshing !== undefined;
  }

  get tools(): Tool[] {
    const { entry, config } = this.server;
    return this.#tools
      .filter(({ problem }) => !problem)
      .map((tool) => asTool(entry.name, tool, config, this.#call));
  }

  /** Lists the tools, and connects if need be. It never rejects: `status` says how it went. */
  refresh(): Promise<void> {
    return (this.#refreshing ??= this.#list().finally(() => (this.#refreshing = undefined)));
  }

  /** Ends the link. A later use opens another. */
  async close(): Promise<void> {
    const link = this.#link;
    this.#closed.abort(
      new FloeError("mcp_failed", "It had not answered when Floe stopped waiting."),
    );
    [this.#closed, this.#link] = [new AbortController(), undefined];
    await link?.close();
  }

  /** As `close`, for good and without a word more on its status. */
  async end(): Promise<void> {
    this.#hasEnded = true;
    await this.close();
  }

  /** Lets go of whatever would keep a process alive between tasks. */
  async rest(): Promise<void> {
    if (this.isRefreshing || this.#opening || this.#link?.holdsConnection) await this.close();
  }

  async #list(): Promise<void> {
    const { config } = this.server;
    const { signal: closed } = this.#closed;
    const list = (link: Link): Promise<ServerTool[]> =>
      this.#withinLimit(closed, async (signal) =>
        chooseTools(await link.listTools(signal), config),
      );
    const wasOpen = this.#link?.isOpen;
    try {
      this.#tools = await this.#open()
        .then(list)
        .catch((thrown: unknown) => {
          // A link that lay idle may have died unnoticed.
          if (!wasOpen || closed.aborted) throw thrown;
          void this.#link?.retire();
          return this.#open().then(list);
        });
      this.#reportConnected();
    } catch (thrown) {
      this.#reportFailure(await this.#masked(thrown));
    }
  }

  readonly #call: Call = async (name, input, signal) => {
    const once = async (): ReturnType<Link["call"]> => {
      const link = await this.#open();
      return link.call(name, input, signal).catch((thrown: unknown) => {
        if (toFailure(thrown).code === "mcp_expired") void link.retire();
        throw thrown;
      });
    };
    try {
      // Only a call that the server turned away is sent again. Any other may have taken effect.
      const result = await once().catch((thrown: unknown) => {
        if (toFailure(thrown).code !== "mcp_expired") throw thrown;
        return once();
      });
      this.#reportConnected();
      const outcome = await outcomeOf(result, this.host.shrinkImage);
      return { ...outcome, output: (await this.#mask()).apply(outcome.output ?? "") };
    } catch (thrown) {
      const failure = await this.#masked(thrown);
      if (failure.code === "mcp_error" || signal.aborted)
        throw new FloeError(failure.code, failure.message);
      this.#reportFailure(failure);
      const { name: server } = this.server.entry;
      throw new FloeError(
        failure.code,
        `The MCP server “${server}” gave no result. ${failure.message}`,
      );
    }
  };

  async #open(): Promise<Link> {
    if (this.#hasEnded) throw new FloeError("mcp_failed", "The user changed or removed it.");
    if (this.#link?.isOpen) return this.#link;
    return (this.#opening ??= this.#connect().finally(() => (this.#opening = undefined)));
  }

  async #connect(): Promise<Link> {
    const { host, server, runtime } = this;
    const { signal: closed } = this.#closed;
    this.#report({ state: "connecting" });
    const { Authorisation, openLink } = await import("./link.ts");
    const endpoint = endpointOf(server, runtime);
    const keyring = new Keyring(host.files, server.agent);
    const { login } = await keyring.of(server.entry.name);
    const isSignedIn = login?.tokens && "url" in endpoint && login.url === endpoint.url;
    const place = {
      fetch: host.fetch,
      runtime,
      authorisation: isSignedIn ? new Authorisation(keyring, server.entry.name, login) : undefined,
      onLoss: (reason: FloeError) =>
        void this.#masked(reason).then((failure) => this.#reportFailure(failure)),
    };
    return (this.#link = await this.#withinLimit(closed, (signal) =>
      openLink(endpoint, place, signal),
    ));
  }

  async #withinLimit<Value>(
    closed: AbortSignal,
    work: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const { endpoint, connectTimeoutMs } = this.server.config;
    const ms = Math.max(
      connectTimeoutMs,
      LONGEST_START_MS[endpoint.transport === "stdio" ? "stdio" : "remote"],
    );
    const late = new AbortController();
    const timer = setTimeout(
      () => late.abort(new FloeError("mcp_failed", `It did not answer within ${ms / 1000} s.`)),
      ms,
    );
    return work(AbortSignal.any([closed, late.signal])).finally(() => clearTimeout(timer));
  }

  /** Made anew each time, since a token may have been refreshed. */
  async #mask(): Promise<Mask> {
    return new Mask(await secretsOf(this.host, this.server));
  }

  async #masked(thrown: unknown): Promise<Failure> {
    const { code, message } = toFailure(thrown);
    return { code, message: (await this.#mask()).apply(message) };
  }

  #reportConnected(): void {
    this.#report({
      state: "connected",
      tools: this.#tools.map(({ schema: _schema, ...view }) => view),
    });
  }

  #reportFailure({ code, message }: Failure): void {
    const hasKey = [...this.server.values.keys()].some(isSecretName);
    this.#report(
      code === "mcp_unauthorised" && hasKey
        ? { state: "key_refused", detail: "It refused the key that it was sent (HTTP 401)." }
        : { state: STATES[code] ?? "failed", detail: message },
    );
  }

  #report(status: McpStatus): void {
    this.status = { ...status, checkedAt: this.host.clock.now() };
    if (!this.#hasEnded) this.onStatus(this.status);
  }
}
