// What the protocols that have a package in the AI SDK share.
import type { LanguageModelV3 } from "@ai-sdk/provider";
import { createParser } from "eventsource-parser";
import type { Fetch } from "../../ports.ts";
import type { Protocol, Splitter, WireRequest } from "./protocol.ts";

interface SdkSettings {
  baseURL: string;
  apiKey: string;
  fetch: Fetch;
}

export type WriteText = (...args: Parameters<Protocol["write"]>) => Promise<WireRequest<string>>;

/** Carries a request out of the SDK, which would otherwise send it. */
class Written extends Error {
  constructor(readonly request: WireRequest<string>) {
    super("The request is written.");
  }
}

const intercept: Fetch = (url, init) => {
  const betas = new Headers(init?.headers).get("anthropic-beta") ?? undefined;
  return Promise.reject(new Written({ url: url as string, body: init?.body as string, betas }));
};

export function throughSdk(create: (settings: SdkSettings, modelId: string) => LanguageModelV3): {
  write: WriteText;
  split: Protocol["split"];
} {
  /** Making one builds its schemas, which takes longer than writing a request. */
  let last: { key: string; model: LanguageModelV3 } | undefined;
  return {
    async write({ baseUrl, ref }, options) {
      const key = `${baseUrl} ${ref.model_id}`;
      // The SDK wants a key to be set. It is never sent.
      const settings = { baseURL: baseUrl, apiKey: "unused", fetch: intercept };
      if (last?.key !== key) last = { key, model: create(settings, ref.model_id) };
      try {
        await last.model.doStream(options);
      } catch (thrown) {
        if (thrown instanceof Written) return thrown.request;
        throw thrown;
      }
      throw new Error("The SDK wrote no request.");
    },
    split: splitEvents,
  };
}

function splitEvents(onEvent: (text: string) => void): Splitter {
  const parser = createParser({ onEvent: ({ data }) => onEvent(data) });
  // An event that no blank line ends was cut short, and does not count.
  return { feed: (text) => parser.feed(text), end() {} };
}
