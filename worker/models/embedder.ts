import type { Embedder } from "../ports.ts";
import { FloeError } from "../protocol/failure.ts";
import type { ModelFailure } from "../protocol/model.ts";
import { accessHeaders, type Endpoint } from "./endpoint.ts";
import { answerFailure, connectionFailure, modelFailure } from "./failures.ts";
import type { Platform } from "./transport.ts";
import { fieldsOf, itemsOf, parseJson } from "./wire.ts";

/** A local server may first have to load the model. */
const TIMEOUT_MS = 120_000;
const RETRY_DELAYS_MS = [1000, 4000];
const LONGEST_WAIT_MS = 30_000;

interface Call {
  path: string;
  body: object;
  vectorsIn: (reply: Record<string, unknown>) => unknown[];
}

export function createEmbedder(endpoint: Endpoint, platform: Platform): Embedder {
  return {
    ref: endpoint.ref,
    async embed(texts, signal) {
      for (let retries = 0; ; retries++) {
        const outcome = await tryOnce(endpoint, platform, texts, signal);
        signal.throwIfAborted();
        if (Array.isArray(outcome)) return outcome;
        const { code, message, retry_after_ms = 0 } = outcome;
        const delay = Math.max(RETRY_DELAYS_MS[retries] ?? Infinity, retry_after_ms);
        if ((code !== "rate_limit" && code !== "server") || delay > LONGEST_WAIT_MS) {
          throw new FloeError(code, `The embedding model failed: ${message}`);
        }
        await platform.clock.sleep(delay, signal);
      }
    },
  };
}

async function tryOnce(
  endpoint: Endpoint,
  { fetch, clock }: Platform,
  texts: string[],
  signal: AbortSignal,
): Promise<Float32Array[] | ModelFailure> {
  const { baseUrl, clientType, apiKey } = endpoint;
  const { path, body, vectorsIn } = callFor(endpoint, texts);
  const line = new AbortController();
  if (!endpoint.isOnDevice) void clock.sleep(TIMEOUT_MS, line.signal).then(() => line.abort());
  try {
    const response = await fetch(baseUrl + path, {
      method: "POST",
      headers: { "content-type": "application/json", ...accessHeaders(clientType, apiKey) },
      body: JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.any([signal, line.signal]),
    });
    const answer = {
      status: response.status,
      headers: response.headers,
      body: await response.text(),
    };
    const vectors = vectorsIn(fieldsOf(parseJson(answer.body))).filter(isVector);
    const isWhole =
      vectors.length === texts.length && new Set(vectors.map(({ length }) => length)).size === 1;
    return response.ok && isWhole
      ? vectors.map(toUnit)
      : answerFailure(answer, apiKey, clock.now());
  } catch (thrown) {
    if (!line.signal.aborted) return connectionFailure(thrown, apiKey);
    return modelFailure("timeout", `It did not answer in ${TIMEOUT_MS / 1000} seconds.`);
  } finally {
    line.abort();
  }
}

function callFor({ clientType, ref: { model_id: model } }: Endpoint, input: string[]): Call {
  switch (clientType) {
    case "openai-chat":
    case "openai-responses":
      return {
        path: "/embeddings",
        body: { model, input, encoding_format: "float" },
        vectorsIn: ({ data }) =>
          itemsOf(data)
            .sort((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0))
            .map(({ embedding }) => embedding),
      };
    case "ollama":
      return {
        path: "/api/embed",
        body: { model, input },
        vectorsIn: ({ embeddings }) => (Array.isArray(embeddings) ? (embeddings as unknown[]) : []),
      };
    case "gemini":
      return {
        path: `/models/${model}:batchEmbedContents`,
        body: {
          requests: input.map((text) => ({
            model: `models/${model}`,
            content: { parts: [{ text }] },
          })),
        },
        vectorsIn: ({ embeddings }) => itemsOf(embeddings).map(({ values }) => values),
      };
    case "ant-messages":
      throw new FloeError("bad_client_type", "Anthropic's protocol has no embeddings.");
  }
}

function isVector(value: unknown): value is number[] {
  return Array.isArray(value) && value.length > 0 && value.every(Number.isFinite);
}

function toUnit(values: number[]): Float32Array {
  const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0)) || 1;
  return Float32Array.from(values, (value) => value / length);
}
