import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { Clock, ModelDelta, ModelReply } from "../ports.ts";
import { toFailure } from "../protocol/failure.ts";
import { type ModelFailure, stopReasonOf } from "../protocol/model.ts";
import { Draft } from "./draft.ts";
import type { Endpoint } from "./endpoint.ts";
import { modelFailure, streamFailure } from "./failures.ts";
import type { Protocol, WireEvent, WireRequest } from "./protocols/protocol.ts";
import { type Platform, Transport } from "./transport.ts";
import { costOf, toTokenCounts } from "./usage.ts";
import { fieldsOf, parseJson } from "./wire.ts";

export interface Exchange {
  endpoint: Endpoint;
  platform: Platform;
  idleTimeoutMs: number;
  signal: AbortSignal;
  onDelta: (delta: ModelDelta) => void;
}

/** A request, and what it was written from. */
export interface Encoded {
  protocol: Protocol;
  options: LanguageModelV3CallOptions;
  request: WireRequest;
}

/** Made once, since an abort without a reason gathers a stack trace. */
const HUNG_UP = new DOMException("The request was ended.", "AbortError");

/** Asks for one reply and reads it to whatever end it has. */
export async function exchange(
  setting: Exchange,
  { protocol, options, request }: Encoded,
): Promise<ModelReply> {
  const { endpoint, platform, idleTimeoutMs, signal, onDelta } = setting;
  const line = new AbortController();
  const hangUp = (): void => line.abort(HUNG_UP);
  const idle = watchIdle(platform.clock, idleTimeoutMs, line);
  const transport = new Transport(endpoint, platform, line.signal);
  const draft = new Draft((delta) => {
    idle.reset();
    onDelta(delta);
  });

  let failure: ModelFailure | undefined;
  if (signal.aborted) hangUp();
  signal.addEventListener("abort", hangUp);
  try {
    const read = protocol.reader(draft);
    for (let next: WireRequest | undefined = request; next;) {
      failure = await readStream(transport.stream(next), protocol, setting, read);
      const token = failure || line.signal.aborted ? undefined : draft.continuation;
      const rest = token && protocol.continued?.(options, token);
      draft.continuation = undefined;
      next = rest ? await protocol.write(endpoint, rest) : undefined;
    }
  } catch (thrown) {
    const message = `The reply could not be read: ${toFailure(thrown).message}`;
    failure = modelFailure("malformed", message, endpoint.apiKey);
  } finally {
    signal.removeEventListener("abort", hangUp);
    hangUp();
  }

  if (signal.aborted) return toReply(draft, { status: "aborted" }, endpoint);
  if (idle.hasExpired() && !draft.finish) {
    failure = modelFailure("timeout", `The model sent nothing for ${idleTimeoutMs / 1000} s.`);
  } else {
    failure = transport.failure ?? failure ?? finishFailure(draft, transport);
  }
  if (failure) return toReply(draft, { status: "failed", failure }, endpoint);
  draft.complete();
  return toReply(draft, { status: "completed", cutOff: draft.isCutOff }, endpoint);
}

/** Gives the events to `read`, up to the end, a stop or the first that reports an error. */
async function readStream(
  body: AsyncIterable<string>,
  protocol: Protocol,
  { signal, endpoint: { apiKey } }: Exchange,
  read: (event: WireEvent) => void,
): Promise<ModelFailure | undefined> {
  function readEvent(text: string): ModelFailure | undefined {
    // Keep-alives come in many forms. Only an event that is broken JSON has lost content.
    if (signal.aborted || !text.trimStart().startsWith("{")) return undefined;
    const json = parseJson(text);
    if (!json) return modelFailure("malformed", `An event could not be parsed: ${text}`, apiKey);
    const event = fieldsOf(json);
    const isError = event.type === "error" || event.error || fieldsOf(event.response).error;
    if (isError) return streamFailure(event, apiKey);
    read(event);
    return undefined;
  }

  const outcome: { failure?: ModelFailure } = {};
  const splitter = protocol.split((text) => (outcome.failure ??= readEvent(text)));
  for await (const text of body) {
    splitter.feed(text);
    if (outcome.failure) break;
  }
  splitter.end();
  return outcome.failure;
}

function finishFailure({ finish }: Draft, transport: Transport): ModelFailure | undefined {
  if (typeof finish === "string") return undefined;
  if (finish) return modelFailure(finish.fault, `The provider ended the reply: ${finish.reason}.`);
  return (
    transport.misdirection ??
    modelFailure("malformed", "The stream ended before the reply was finished.")
  );
}

function toReply(draft: Draft, ending: ModelReply["ending"], { pricing }: Endpoint): ModelReply {
  const { usage } = draft;
  const cost = usage && costOf(usage, pricing);
  return {
    parts: draft.toParts(stopReasonOf(ending)),
    ...(usage && { usage: toTokenCounts(usage) }),
    ...(cost !== undefined && { cost }),
    ending,
  };
}

/** Aborts `line` once `limitMs` pass with no reset. It ends when the line does. */
function watchIdle(
  clock: Clock,
  limitMs: number,
  line: AbortController,
): { reset(): void; hasExpired(): boolean } {
  let deadline = clock.now() + limitMs;
  let hasExpired = false;

  async function watch(): Promise<void> {
    while (!line.signal.aborted && clock.now() < deadline) {
      await clock.sleep(deadline - clock.now(), line.signal);
    }
    hasExpired = !line.signal.aborted;
    line.abort(HUNG_UP);
  }

  if (limitMs > 0) void watch();
  return { reset: () => void (deadline = clock.now() + limitMs), hasExpired: () => hasExpired };
}
