import type { Turn } from "../ports.ts";
import { imageKey } from "../protocol/attachments.ts";
import type { ApprovalDecision, CompactionBegin, TraceEvent } from "../protocol/events.ts";
import {
  type AssistantPart,
  type ModelMessage,
  type ToolCall,
  type ToolDefinition,
  type ToolOutput,
  type UserImage,
  type UserPart,
  userMessage,
} from "../protocol/messages.ts";
import { isSameModel, type ModelRef } from "../protocol/model.ts";
import type { TraceRecord } from "../protocol/trace.ts";
import {
  acceptableCall,
  acceptableOutput,
  acceptableReply,
  acceptableUserPart,
} from "./acceptable.ts";
import {
  type HeldImage,
  IMAGE_TOKENS,
  ImageLedger,
  noteFor,
  outputFor,
  type Viewer,
} from "./images.ts";
import { abandoned, outputOf } from "./results.ts";
import { estimateTokens } from "./window.ts";

/** A tool call and what has become of it. */
export interface Step {
  call: ToolCall;
  /** The call as it is sent back to the model. */
  sent: ToolCall;
  decision?: ApprovalDecision;
  output?: ToolOutput;
  images?: HeldImage[];
}

interface Entry {
  /** What it was folded from, so that it can be copied into another segment. */
  records: TraceRecord[];
}

interface Reply extends Entry {
  role: "assistant";
  model: ModelRef;
  parts: AssistantPart[];
  steps: Step[];
  /** Its turns, once only the model that reads them and the notes on its images can change them. */
  settled?: { isOwn: boolean; images: HeldImage[]; notes: string; turns: Turn[] };
}

interface UserEntry extends Entry {
  role: "user";
  parts: UserPart[];
  image?: HeldImage;
  /** Always the same object, by which a protocol knows what it has already written. */
  settled?: { note?: string; turn: Turn };
}

export type HistoryEntry = Reply | UserEntry;

/** What the model sees: the fold of one trace segment. */
export class Context {
  system = "";
  tools?: ToolDefinition[];
  /** The provider's last count, and an estimate for what has come since. */
  tokens = 0;
  /** The estimated part of `tokens` that is the prompt and the tools. */
  fixedTokens = 0;
  /** Completed requests in this segment, copies aside. */
  replies = 0;
  /** Present while one is under way. */
  compaction?: CompactionBegin;
  /** The last reply during a compaction. */
  replyAside: AssistantPart[] = [];
  tokensAtFailedCompaction = 0;
  images = new ImageLedger();

  #segmentModel: ModelRef = { provider: "", model_id: "" };
  #history: HistoryEntry[] = [];
  #openReply?: Reply;
  #replyTokens?: number;
  #stepsById = new Map<string, Step>();

  apply(record: TraceRecord): void {
    if (record.type === "model_msg") this.#applyMessage(record.payload, record);
    if (record.type === "event_msg") this.#applyEvent(record.payload, record);
    if (record.type === "session_meta") {
      const { provider, model_id, system_prompt } = record.payload;
      this.#segmentModel = { provider, model_id };
      this.system = system_prompt.toWellFormed();
      this.tools = undefined;
      this.tokens = this.fixedTokens = estimateTokens(system_prompt);
      this.replies = this.tokensAtFailedCompaction = 0;
      this.compaction = undefined;
      this.images = new ImageLedger();
      this.#history = [];
      this.#openReply = undefined;
      this.#stepsById.clear();
    }
  }

  get history(): readonly HistoryEntry[] {
    return this.#history;
  }

  /** Where in `history` each exchange starts: a prompt, with all that follows until the next. */
  get exchangeStarts(): number[] {
    const starts: number[] = [];
    let answered = true;
    for (const [index, entry] of this.#history.entries()) {
      if (entry.role === "assistant") answered = true;
      if (entry.role === "assistant" || !answered || !entry.parts.some(isPrompt)) continue;
      starts.push(index);
      answered = false;
    }
    return starts;
  }

  get hasOpenRequest(): boolean {
    return this.#openReply !== undefined;
  }

  /** Whether the last word is a message or tool results, and so the model's turn. */
  get awaitsModel(): boolean {
    const last = this.#history.at(-1);
    return last !== undefined && (last.role === "user" || last.steps.length > 0);
  }

  get unanswered(): Step[] {
    const last = this.#history.at(-1);
    return last?.role === "assistant" ? last.steps.filter((step) => !step.output) : [];
  }

  /** Some providers send no call ids, and some send the same one on every turn. */
  unusedCallId(wanted: string): string {
    let id = wanted;
    for (let n = this.#stepsById.size; !id || this.#stepsById.has(id); n++) id = `call_${n}`;
    return id;
  }

  turnsFor(viewer: Viewer, entries = Infinity): Turn[] {
    // This runs over all of history for each request, and `flatMap` is several times slower.
    const turns: Turn[] = [];
    for (const entry of this.#history.slice(0, entries)) {
      if (entry.role === "user") turns.push(userTurnOf(entry, viewer));
      else turns.push(...turnsOf(entry, viewer));
    }
    return turns;
  }

  #applyMessage(message: ModelMessage, record: TraceRecord): void {
    if (message.role === "assistant") return this.#addToReply(message, record);
    if (this.compaction) return;
    const hold = (url: string, source: UserImage | ToolOutput): HeldImage => {
      this.tokens += IMAGE_TOKENS;
      return this.images.add(url, imageKey(source, Date.parse(record.timestamp)));
    };
    if (message.type === "tool_call_output") {
      const step = this.#stepsById.get(message.tool_call_id);
      if (!step || step.output) return;
      step.output = acceptableOutput(message, step.sent.tool_call_id);
      step.images = message.images?.map((url) => hold(url, message));
      this.#history.findLast((entry) => entry.role === "assistant")?.records.push(record);
      this.tokens += estimateTokens(message.output);
    } else {
      const part = acceptableUserPart(message);
      const image = part?.type === "image_url" ? hold(part.image_url, part) : undefined;
      if (part) this.#history.push({ role: "user", parts: [part], records: [record], image });
      if (part?.type === "text") this.tokens += estimateTokens(part.text);
    }
  }

  #addToReply(part: AssistantPart, record: TraceRecord): void {
    const reply = this.#openReply;
    if (!reply) return;
    reply.records.push(record);
    if (part.type === "text") reply.parts.push({ ...part, text: part.text.toWellFormed() });
    if (part.type === "thinking") {
      reply.parts.push({ ...part, thinking: part.thinking.toWellFormed() });
    }
    if (part.type === "tool_call") {
      const sent = acceptableCall(part, this.unusedCallId(part.tool_call_id));
      const step = { call: part, sent };
      this.#stepsById.set(part.tool_call_id, step).set(sent.tool_call_id, step);
      reply.parts.push(sent);
      reply.steps.push(step);
    }
  }

  #applyEvent(event: TraceEvent, record: TraceRecord): void {
    switch (event.type) {
      case "tool_list_ready": {
        // A later list takes the place of the first.
        const before = this.tools ? estimateTokens(JSON.stringify(this.tools)) : 0;
        const size = estimateTokens(JSON.stringify(event.tools)) - before;
        this.tools = event.tools;
        this.tokens += size;
        this.fixedTokens += size;
        return;
      }
      case "compaction_begin":
        this.compaction = event;
        return;
      case "compaction_end":
        this.compaction = undefined;
        if (event.status === "failed") this.tokensAtFailedCompaction = this.tokens;
        return;
      case "request_begin": {
        const model = event.model ?? this.#segmentModel;
        this.#openReply = { role: "assistant", model, parts: [], steps: [], records: [record] };
        this.#replyTokens = undefined;
        return;
      }
      case "token_usage":
        this.#replyTokens = event.request.total;
        return;
      case "request_end": {
        const reply = this.#openReply;
        this.#openReply = undefined;
        this.replyAside =
          this.compaction && event.status === "completed" ? (reply?.parts ?? []) : [];
        if (reply && event.error_code === "image_rejected") this.images.markRefused(reply.model);
        if (!reply || this.compaction || event.status !== "completed") return;
        this.images.markSeen();
        reply.records.push(record);
        if (!record.copy) this.replies++;
        this.#history.push(reply);
        this.tokens =
          this.#replyTokens || this.tokens + estimateTokens(JSON.stringify(reply.parts));
        return;
      }
      case "approval_decision": {
        const step = this.#stepsById.get(event.tool_call_id);
        if (step) step.decision = event;
        return;
      }
      default:
        return;
    }
  }
}

function userTurnOf(entry: UserEntry, viewer: Viewer): Turn {
  const note = entry.image && noteFor(entry.image, viewer);
  if (!entry.settled || entry.settled.note !== note) {
    const parts = note ? [userMessage(note, "harness")] : entry.parts;
    entry.settled = { note, turn: { role: "user", parts } };
  }
  return entry.settled.turn;
}

function turnsOf(reply: Reply, viewer: Viewer): Turn[] {
  const isOwn = isSameModel(reply.model, viewer.ref);
  const { settled } = reply;
  if (settled?.isOwn === isOwn && settled.notes === notesFor(settled.images, viewer)) {
    return settled.turns;
  }
  const parts = acceptableReply(reply.parts, isOwn);
  if (parts.length === 0) return [];
  const results = reply.steps.map(({ sent, decision, output, images }) => ({
    ...outputFor(output ?? outputOf(sent, abandoned(decision)), images, viewer),
    name: sent.name,
  }));
  const turns: Turn[] = [{ role: "assistant", parts }];
  if (results.length > 0) turns.push({ role: "tool", results });
  if (reply.steps.every(({ output }) => output)) {
    const images = reply.steps.flatMap((step) => step.images ?? []);
    reply.settled = { isOwn, images, notes: notesFor(images, viewer), turns };
  }
  return turns;
}

function notesFor(images: HeldImage[], viewer: Viewer): string {
  return images.length === 0 ? "" : images.map((image) => noteFor(image, viewer)).join();
}

/** Steering, attached images and the harness's notices belong to the exchange that they arrive in. */
function isPrompt(part: UserPart): boolean {
  if (part.type !== "text") return part.path === undefined;
  return part.sender !== "harness" && !part.text.startsWith("[user_steering]");
}
