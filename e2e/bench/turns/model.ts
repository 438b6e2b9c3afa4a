// A model that costs next to nothing, so that a turn's time is the client's. It parses only a run's
// last request, to check that every result is there.
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { answer } from "../answer.ts";
import { argumentsOf, markerOf, type Served, TURNS, type Work } from "./workload.ts";

interface Progress {
  work: Work;
  /** Whether it says, halfway, that the context is full. */
  compacts: boolean;
  lastWords: string;
  turn: number;
  startedAt: number;
  served?: Served;
}

const HEADERS = {
  "content-type": "text/event-stream",
  "access-control-allow-origin": "*",
  "access-control-allow-headers": "*",
  "access-control-max-age": "600",
};
const WORDS = ["I ", "will ", "look ", "at ", "the ", "next ", "one."];
const FEW_TOKENS = 1000;
const MANY_TOKENS = 200_000;
const ASKS_FOR_SUMMARY = "[summary]…[/summary]";

let run: Progress;
let runs = 0;

const server = createServer(async (request, response) => {
  const body = await buffer(request);
  response.writeHead(200, HEADERS);
  // A browser's preflight, or the app's request for a title.
  if (!body.includes('"tools":[')) return reply(response, [{ content: "A title" }], "stop");
  if (body.includes(ASKS_FOR_SUMMARY, -1000)) {
    return reply(response, [{ content: "[summary]Some files were read.[/summary]" }], "stop");
  }

  const turn = run.turn++;
  if (turn === 0) run.startedAt = performance.now();
  const tokens = run.compacts && turn === TURNS / 2 ? MANY_TOKENS : FEW_TOKENS;
  if (turn < TURNS) return reply(response, callDeltas(run.work, turn), "tool_calls", tokens);
  const msPerTurn = (performance.now() - run.startedAt) / TURNS;
  run.served = { msPerTurn, lastRequestBytes: body.length, hasEveryResult: hasEveryResult(body) };
  reply(response, [{ content: run.lastWords }], "stop");
});

function callDeltas(work: Work, turn: number): object[] {
  const opening = { id: `call_${turn}`, type: "function", function: { name: work, arguments: "" } };
  const pieces = JSON.stringify(argumentsOf(work, turn)).match(/.{1,16}/g) ?? [];
  const parts = [opening, ...pieces.map((piece) => ({ function: { arguments: piece } }))];
  return [
    ...WORDS.map((content) => ({ content })),
    ...parts.map((part) => ({ tool_calls: [{ index: 0, ...part }] })),
  ];
}

function reply(
  response: ServerResponse,
  deltas: object[],
  reason: string,
  input = FEW_TOKENS,
): void {
  const usage = { prompt_tokens: input, completion_tokens: 20, total_tokens: input + 20 };
  const events = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: reason }], usage },
  ];
  const lines = [...events.map((event) => JSON.stringify(event)), "[DONE]"];
  response.end(lines.map((line) => `data: ${line}\n\n`).join(""));
}

function hasEveryResult(body: Buffer): boolean {
  const { messages } = JSON.parse(body.toString()) as { messages: Record<string, string>[] };
  const results = messages.filter(({ role }) => role === "tool");
  return (
    results.length === TURNS &&
    results.every(({ content }, turn) => content.includes(markerOf(turn)))
  );
}

answer({
  async listen() {
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  },
  begin(work: Work, compacts: boolean) {
    run = { work, compacts, lastWords: `Run ${++runs} is done.`, turn: 0, startedAt: 0 };
    return run.lastWords;
  },
  served: () => run.served ?? {},
});
