import type { Clock, ModelFetch } from "../ports.ts";
import type { ModelFailure } from "../protocol/model.ts";
import { accessHeaders, type Endpoint } from "./endpoint.ts";
import { answerFailure, connectionFailure, modelFailure } from "./failures.ts";
import type { WireRequest } from "./protocols/protocol.ts";

/** Enough of a body to tell what it is. */
const HEAD_LENGTH = 16_384;
const EVENT_LINE = /^(?:data:|event:|:)/m;

export interface Platform {
  fetch: ModelFetch;
  clock: Clock;
}

/** Sends one try, and keeps the cause of a failure. */
export class Transport {
  failure?: ModelFailure;
  private answer?: Response;
  private head = "";

  constructor(
    private readonly endpoint: Endpoint,
    private readonly platform: Platform,
    private readonly signal: AbortSignal,
  ) {}

  /** The text of a successful answer. A broken or stopped stream just ends, with all that arrived. */
  async *stream(request: WireRequest): AsyncGenerator<string, void> {
    const answer = (this.answer = await this.send(request));
    if (!answer) return;
    this.head = "";
    const source: ReadableStreamDefaultReader<Uint8Array> | undefined = answer.body?.getReader();
    const decoder = new TextDecoder();
    const hangUp = (): void => void source?.cancel().catch(() => undefined);
    if (this.signal.aborted) hangUp();
    this.signal.addEventListener("abort", hangUp);

    while (answer.ok || this.head.length < HEAD_LENGTH) {
      const bytes = (await source?.read().catch(() => undefined))?.value;
      if (!bytes) {
        this.signal.removeEventListener("abort", hangUp);
        break;
      }
      const text = decoder.decode(bytes, { stream: true });
      if (this.head.length < HEAD_LENGTH) this.head += text.slice(0, HEAD_LENGTH);
      if (answer.ok) yield text;
    }
    if (!answer.ok) this.failure = this.describe(answer);
  }

  /** Set when the answer was a success, but no stream of events. */
  get misdirection(): ModelFailure | undefined {
    const { answer, head } = this;
    const type = answer?.headers.get("content-type") ?? "";
    const hasEvents = EVENT_LINE.test(head) && !head.trimStart().startsWith("<");
    const isStream =
      type.includes("ndjson") || (head.trim() === "" ? type.includes("event-stream") : hasEvents);
    return answer && !isStream ? this.describe(answer) : undefined;
  }

  private async send({ url, body, betas }: WireRequest): Promise<Response | undefined> {
    const { clientType, apiKey } = this.endpoint;
    const headers = {
      "content-type": "application/json",
      ...accessHeaders(clientType, apiKey),
      ...(betas && { "anthropic-beta": betas }),
    };
    const { platform, signal } = this;
    const { fetch } = platform;
    try {
      return await fetch(url, { method: "POST", body, headers, redirect: "manual", signal });
    } catch (thrown) {
      this.failure = connectionFailure(thrown, apiKey);
      return undefined;
    }
  }

  private describe({ status, headers, type }: Response): ModelFailure {
    if (type === "opaqueredirect" || (status >= 300 && status < 400)) {
      const message = "The address redirects to another. Use the final address as the base URL.";
      return modelFailure("wrong_endpoint", message);
    }
    const answer = { status, headers, body: this.head };
    return answerFailure(answer, this.endpoint.apiKey, this.platform.clock.now());
  }
}
