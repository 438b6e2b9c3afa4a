import type { Model, ModelDelta, ModelReply, ModelRequest, Turn } from "../ports.ts";
import { toFailure } from "../protocol/failure.ts";
import type { ClientType, ModelFailure } from "../protocol/model.ts";
import type { Endpoint } from "./endpoint.ts";
import { type Encoded, exchange } from "./exchange.ts";
import { modelFailure } from "./failures.ts";
import type { Protocol } from "./protocols/protocol.ts";
import type { Platform } from "./transport.ts";

/** Each is large, so only the one in use is loaded. */
const PROTOCOLS: Record<ClientType, () => Promise<{ protocol: Protocol }>> = {
  "openai-chat": () => import("./protocols/chat.ts"),
  "openai-responses": () => import("./protocols/responses.ts"),
  "ant-messages": () => import("./protocols/anthropic.ts"),
  gemini: () => import("./protocols/gemini.ts"),
  ollama: () => import("./protocols/ollama.ts"),
};

/** Importing a module again resolves its path again. */
const loaded: Partial<Record<ClientType, { protocol: Protocol }>> = {};

const ABOUT_REASONING = /reasoning|think|thought|effort|signature|encrypted/i;
const HEADER_VALUE = /^[\x20-\x7e]*$/;

export function createModel(endpoint: Endpoint, platform: Platform): Model {
  const ahead = new WeakMap<ModelRequest, Promise<Encoded | undefined>>();

  async function generate(
    request: ModelRequest,
    signal: AbortSignal,
    onDelta: (delta: ModelDelta) => void,
  ): Promise<ModelReply> {
    if (!HEADER_VALUE.test(endpoint.apiKey ?? "")) {
      return failed(modelFailure("auth", "The API key has a character that no key has."));
    }
    const encoded = (await ahead.get(request)) ?? (await encode(endpoint, request));
    if (signal.aborted) return { parts: [], ending: { status: "aborted" } };
    if (!encoded) return failed(modelFailure("network", "Floe could not load this protocol."));

    // Reading a prompt can take this device minutes, and there is no connection to go stale.
    const idleTimeoutMs = endpoint.isOnDevice ? 0 : request.idleTimeoutMs;
    const setting = { endpoint, platform, idleTimeoutMs, signal, onDelta };
    const reply = await exchange(setting, encoded);
    if (!refusesReasoning(reply)) return reply;

    // A model that cannot think, or a signature gone stale, must not end the conversation for good.
    const turns = request.turns.map(withoutReasoning);
    const plain = await encode({ ...endpoint, reasoning: false }, { ...request, turns });
    const differs = plain && JSON.stringify(plain.options) !== JSON.stringify(encoded.options);
    return differs ? exchange(setting, plain) : reply;
  }

  const { ref, contextWindow, maxOutputTokens, vision, apiKey } = endpoint;
  return {
    ref,
    contextWindow,
    maxOutputTokens,
    vision,
    pricing: endpoint.pricing,
    // What fails here fails again in `generate`, which reports it.
    encodeAhead: (request) =>
      void ahead.set(
        request,
        encode(endpoint, request).catch(() => undefined),
      ),
    generate: (request, signal, onDelta) =>
      generate(request, signal, onDelta).catch((thrown: unknown) =>
        failed(modelFailure("bad_request", toFailure(thrown).message, apiKey)),
      ),
  };
}

/** Nothing, if the protocol's code could not be loaded. */
async function encode(endpoint: Endpoint, request: ModelRequest): Promise<Encoded | undefined> {
  const { clientType } = endpoint;
  loaded[clientType] ??= await PROTOCOLS[clientType]().catch(() => undefined);
  const protocol = loaded[clientType]?.protocol;
  if (!protocol) return undefined;
  const options = protocol.prepare(endpoint, request);
  return { protocol, options, request: await protocol.write(endpoint, options) };
}

function failed(failure: ModelFailure): ModelReply {
  return { parts: [], ending: { status: "failed", failure } };
}

function refusesReasoning({ parts, ending }: ModelReply): boolean {
  if (ending.status !== "failed" || parts.length > 0) return false;
  return ending.failure.code === "bad_request" && ABOUT_REASONING.test(ending.failure.message);
}

function withoutReasoning(turn: Turn): Turn {
  if (turn.role !== "assistant") return turn;
  return { ...turn, parts: turn.parts.map((part) => ({ ...part, fidelity: undefined })) };
}
