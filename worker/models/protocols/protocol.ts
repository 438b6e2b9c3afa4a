import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { ModelRequest } from "../../ports.ts";
import type { Draft } from "../draft.ts";
import type { Endpoint } from "../endpoint.ts";

export type WireEvent = Record<string, unknown>;

export interface WireRequest<Body = string | Uint8Array<ArrayBuffer>> {
  url: string;
  body: Body;
  /** Anthropic's `anthropic-beta` header. The transport writes all the others. */
  betas?: string;
}

/** Cuts a body into its events as it arrives. */
export interface Splitter {
  feed(text: string): void;
  end(): void;
}

/**
 * One wire protocol. The SDK writes the request. We read the stream ourselves, since its own reading
 * loses reasoning and signatures and merges some calls.
 */
export interface Protocol {
  prepare(endpoint: Endpoint, request: ModelRequest): LanguageModelV3CallOptions;
  write(endpoint: Endpoint, options: LanguageModelV3CallOptions): Promise<WireRequest>;
  /** The request for the rest of a reply, where `reader` can set `Draft.continuation`. */
  continued?(options: LanguageModelV3CallOptions, token: string): LanguageModelV3CallOptions;
  split(onEvent: (text: string) => void): Splitter;
  /** Gives the reader for one stream. It skips events that it does not know. */
  reader(draft: Draft): (event: WireEvent) => void;
}
