import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import type { Answer, Dialect, Frame } from "./dialect.ts";
import type { SeenRequest } from "./request.ts";
import { countTokens } from "./rules.ts";
import type { Reply, ScriptedError } from "./script.ts";

const PING_INTERVAL_MS = 20;

export function toAnswer(reply: Reply, { model, body, inputTokens }: SeenRequest): Answer {
  const serial = randomUUID().slice(0, 8);
  const piece = new RegExp(`.{1,${reply.chunkSize ?? 16}}`, "gsu");
  const split = (whole = ""): string[] => whole.match(piece) ?? [];
  const thinking = split(reply.thinking);
  const text = split(reply.text);
  const calls = (reply.calls ?? []).map(({ id, name, args = {} }, index) => ({
    id: id ?? `call_${serial}_${index}`,
    isIdScripted: id !== undefined,
    name,
    args: split(typeof args === "string" ? args : JSON.stringify(args)),
  }));
  const output = countTokens([thinking, text, ...calls.map(({ args }) => args)].flat().join(""));
  const usage = { input: inputTokens, output, cached: 0, cacheCreation: 0, ...reply.usage };
  return { model, body, serial, thinking, text, calls, usage, finish: reply.finish };
}

/** Streams the frames, with the pauses and faults that the reply asks for. */
export async function play(
  response: ServerResponse,
  dialect: Dialect,
  frames: Frame[],
  reply: Reply,
): Promise<void> {
  const encode = dialect.isLineByLine ? encodeLine : encodeEvent;

  async function send(some: Frame[]): Promise<void> {
    let dueAt = performance.now();
    for (const frame of some) {
      if (response.destroyed) return;
      if (frame.isDelta && reply.deltasPerSecond) dueAt += 1000 / reply.deltasPerSecond;
      if (dueAt > performance.now()) await delay(dueAt - performance.now());
      if (frame.isDelta && reply.delayMs) await delay(reply.delayMs);
      if (reply.heartbeats) response.write(heartbeats(dialect));
      response.write(encode(frame));
    }
  }

  const type = dialect.isLineByLine ? "application/x-ndjson" : "text/event-stream";
  response.writeHead(200, { "content-type": type, "cache-control": "no-store" });
  response.flushHeaders();
  const deltaEnds = frames.flatMap(({ isDelta }, index) => (isDelta ? index + 1 : []));
  const pause = deltaEnds.slice(0, reply.after).at(-1) ?? 0;
  await send(frames.slice(0, pause));
  await reply.gate?.pass();

  while (reply.stall && !response.destroyed) {
    response.write(encode(dialect.ping));
    await delay(PING_INTERVAL_MS);
  }
  if (reply.cut === "reset") {
    response.write(": cut\n\n", () => response.destroy());
    return;
  }
  if (reply.streamError) {
    const data = { type: "error", sequence_number: 0, ...errorBody(dialect, reply.streamError) };
    await send([{ event: "error", data }]);
  } else if (!reply.cut) {
    await send(frames.slice(pause));
  }
  response.end();
}

export function errorBody(dialect: Dialect, error: ScriptedError): Record<string, unknown> {
  return dialect.errorBody({ message: `Scripted error ${error.status}.`, ...error });
}

function heartbeats({ ping, isLineByLine }: Dialect): string {
  if (isLineByLine) return `\n${encodeLine(ping)}`;
  const others = [{ data: { type: "heartbeat" } }, { event: "ping", data: "ping" }, ping];
  return `: keep-alive\n\n${others.map(encodeEvent).join("")}`;
}

function encodeLine({ data }: Frame): string {
  return `${JSON.stringify(data)}\n`;
}

function encodeEvent({ event, data }: Frame): string {
  const line = typeof data === "string" ? data : JSON.stringify(data);
  return `${event ? `event: ${event}\n` : ""}data: ${line}\n\n`;
}
