import type { Model, ModelReply, ModelRequest } from "../ports.ts";
import { userMessage } from "../protocol/messages.ts";
import { type ModelFailure, stopReasonOf } from "../protocol/model.ts";
import { addTokens } from "../protocol/usage.ts";
import { ReplyStream } from "./reply-stream.ts";
import type { Task } from "./task.ts";
import { openModel, outputLimit, statedWindow } from "./window.ts";

/** How much of a stopped reply is quoted back to the model, from its end. */
const QUOTED_LENGTH = 8000;

export interface FailedTry {
  failure: ModelFailure;
  retryInMs?: number;
}

export type Compose = (model: Model) => ModelRequest;

/** Makes one try and appends all that came of it. */
export async function requestReply(
  task: Task,
  compose: Compose,
  attempt: number,
  retryDelay: (failure: ModelFailure, attempt: number) => number | undefined,
): Promise<FailedTry | undefined> {
  const { journal, context, clock } = task;
  const model = await openModel(task);
  offerTools(task);
  // Composed before any wait, so that the records ahead of `request_begin` fold to just this.
  const request = compose(model);
  journal.append({
    type: "request_begin",
    model: model.ref,
    context_window: model.contextWindow,
    ...(model.vision === false && { text_only: true }),
    ...(context.compaction && { aside: true, kept_turns: request.turns.length - 1 }),
    ...(request.system !== context.system && { system: request.system }),
  });
  // The write gets under way first, and the wait for the disk is spent on encoding.
  await Promise.all([journal.save(), Promise.resolve().then(() => model.encodeAhead?.(request))]);

  const stream = new ReplyStream(task.emit, clock);
  const reply = await model.generate(request, task.signal, (delta) => stream.push(delta));
  appendReply(task, reply, stream.finish());

  const { ending } = reply;
  const end = { type: "request_end", status: stopReasonOf(ending) } as const;
  switch (ending.status) {
    case "completed":
      journal.append({ ...end, ...(ending.cutOff && { cut_off: true }) });
      return undefined;
    case "aborted":
      journal.append({ ...end, attempt });
      quoteStoppedReply(task, reply);
      return undefined;
    case "failed": {
      const { failure } = ending;
      const retryInMs = retryDelay(failure, attempt);
      journal.append({
        ...end,
        attempt,
        error_code: failure.code,
        error_message: failure.message,
        http_status: failure.http_status,
        retry_in_ms: retryInMs,
        stated_window: statedWindow(failure),
      });
      return { failure, retryInMs };
    }
  }
}

function offerTools({ journal, context: { tools, compaction }, toolbox }: Task): void {
  if (!tools) return journal.append({ type: "tool_list_ready", tools: toolbox.definitions });
  const added = toolbox.late.filter(({ name }) => !tools.some((one) => one.name === name));
  if (added.length === 0 || compaction) return;
  journal.append({ type: "tool_list_ready", tools: [...tools, ...added] });
}

/** `addedTokens` is the size of what the caller will add to it. */
export function conversationRequest(
  { context, journal, limits }: Task,
  model: Model,
  addedTokens = 0,
): ModelRequest {
  return {
    system: context.system,
    tools: context.tools ?? [],
    turns: context.turnsFor({ ...model, removed: journal.summary.removed }),
    thinkingLevel: journal.summary.task?.thinkingLevel ?? journal.summary.settings.thinking_level,
    maxOutputTokens: outputLimit(limits.maxOutputTokens, model, context.tokens + addedTokens),
    temperature: limits.temperature,
    idleTimeoutMs: limits.idleTimeoutMs,
    cacheKey: journal.summary.id,
  };
}

function appendReply({ journal, context }: Task, reply: ModelReply, generationMs: number): void {
  const { parts, ending, usage, cost } = reply;
  const status = stopReasonOf(ending);
  for (const part of parts) {
    if (part.type !== "tool_call") {
      journal.append({ ...part, stop_reason: status });
      continue;
    }
    const cutOff = ending.status === "completed" && ending.cutOff && part === parts.at(-1);
    journal.append({
      ...part,
      tool_call_id: context.unusedCallId(part.tool_call_id),
      stop_reason: cutOff ? "malformed" : status,
    });
  }
  if (!usage) return;
  const session = addTokens(journal.summary.spending.tokens, usage);
  journal.append({
    type: "token_usage",
    session,
    request: usage,
    cost,
    generation_ms: generationMs,
  });
}

/** A stopped reply is not history, yet the person has read it and may answer it. */
function quoteStoppedReply({ journal }: Task, { parts }: ModelReply): void {
  const said = parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  if (!/\S/.test(said)) return;
  const note = `The user stopped your reply, which ended:\n${said.slice(-QUOTED_LENGTH)}`;
  journal.append(userMessage(`[turn_aborted]\n${note.toWellFormed()}\n[/turn_aborted]`, "harness"));
}
