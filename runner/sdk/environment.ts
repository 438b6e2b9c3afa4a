import { randomUUID } from "node:crypto";
import { EventEmitter, on } from "node:events";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  createStandaloneToolbox,
  type StandaloneToolbox,
  systemClock,
} from "../../worker/index.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import type { ToolCall, ToolDefinition } from "../../worker/protocol/messages.ts";
import { absolutePath } from "../node/data-root.ts";
import { createLocalRuntime, type LocalRuntime } from "../node/runtime.ts";
import { shrinkOnNode } from "../node/shrink-image.ts";
import type { ToolDefinitionConfig } from "./custom-tool.ts";
import { modelMessage, type OmniMessage } from "./messages.ts";

export interface ToolConfig {
  /** Chooses among the built-in tools and adjusts them, as `tools.builtin` does. By default, all. */
  customTools?: ToolDefinitionConfig[];
  /** Must be empty. */
  mcpServers?: unknown[];
}

export interface EnvironmentConfig {
  workspaceDir: string;
  toolConfig?: ToolConfig;
  /** Holds `TMPDIR` and output that was cut. By default, a folder that `dispose` removes. */
  sessionScratchpadDir?: string;
  /** Variables for commands. Their values are masked in output. */
  vault?: Record<string, string>;
}

export interface ToolExecutionRequest {
  /** A call that the caller has approved. */
  toolCall: { payload: Pick<ToolCall, "name" | "arguments" | "tool_call_id"> };
  signal?: AbortSignal;
}

/** The built-in tools on a folder of this machine, for a program that has its own loop. */
export class Environment {
  readonly #runtime: LocalRuntime;
  readonly #toolbox: StandaloneToolbox;
  readonly #ownsScratchpad: boolean;

  constructor({ workspaceDir, toolConfig, sessionScratchpadDir, vault = {} }: EnvironmentConfig) {
    if (toolConfig?.mcpServers?.length) {
      throw new FloeError("bad_input", "An Environment does not connect to MCP servers.");
    }
    const scratchpad = absolutePath(sessionScratchpadDir ?? join(tmpdir(), `floe-${randomUUID()}`));
    const ground = { workspace: absolutePath(workspaceDir), agentState: scratchpad, scratchpad };
    const settings = toolConfig?.customTools?.map((tool) => ({ ...tool }));
    this.#ownsScratchpad = sessionScratchpadDir === undefined;
    this.#runtime = createLocalRuntime(ground, { unref: true });
    this.#toolbox = createStandaloneToolbox(
      { runtime: this.#runtime, clock: systemClock, settings },
      vault,
      shrinkOnNode,
    );
  }

  listTools(): Promise<ToolDefinition[]> {
    return Promise.resolve(this.#toolbox.definitions);
  }

  toolPermission(name: string): "r" | "rw" | undefined {
    return this.#toolbox.permissionOf(name);
  }

  /** Yields the output as it arises, then one `tool_call_output`. Leaving early stops the call. */
  async *executeTool({
    toolCall,
    signal,
  }: ToolExecutionRequest): AsyncGenerator<OmniMessage, void> {
    const answering = { role: "user", tool_call_id: toolCall.payload.tool_call_id } as const;
    const piece = (event_type: "start" | "delta" | "stop", output = ""): OmniMessage =>
      modelMessage({ type: "partial_tool_call_output", ...answering, event_type, output });
    const call = { type: "tool_call", role: "assistant", stop_reason: "completed" } as const;
    const prepared = this.#toolbox.prepare({ ...call, ...toolCall.payload });
    if (prepared.kind === "invalid") {
      yield modelMessage({ type: "tool_call_output", ...answering, ...prepared.result });
      return;
    }

    const left = new AbortController();
    const feed = new EventEmitter();
    const printed = on(feed, "text", { close: ["end"] }) as AsyncIterable<[string]>;
    const result = prepared
      .run(AbortSignal.any([left.signal, ...(signal ? [signal] : [])]), (text) =>
        feed.emit("text", text),
      )
      .finally(() => feed.emit("end"));
    try {
      yield piece("start");
      for await (const [text] of printed) yield piece("delta", text);
      yield piece("stop");
      yield modelMessage({ type: "tool_call_output", ...answering, ...(await result) });
    } finally {
      left.abort();
    }
  }

  /** Ends the commands that still run. */
  async dispose(): Promise<void> {
    await this.#runtime.endAll();
    if (this.#ownsScratchpad)
      await rm(this.#runtime.ground.scratchpad, { recursive: true, force: true });
  }
}
