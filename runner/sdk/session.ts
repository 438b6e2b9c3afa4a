import type { FileChange, ToolCall } from "../../worker/protocol/messages.ts";
import type { ThinkingLevel } from "../../worker/protocol/settings.ts";
import type { SessionSummary } from "../../worker/protocol/summary.ts";
import type { Conversation, Prompt, TaskOptions } from "../node/conversation.ts";
import { isCompleteModelMessage, type OmniMessage, partialMessages } from "./messages.ts";
import { type Goal, promptOf } from "./prompt.ts";

export type Approval = "allow" | "deny" | { decision: "allow" | "deny"; reason?: string };

/** `change` is what a file tool is about to do. */
export type ApproveFn = (
  toolCall: OmniMessage<ToolCall>,
  change?: FileChange,
) => Approval | Promise<Approval>;

export interface RunOptions {
  /** Is asked about one call at a time. Without it, every call is denied. */
  approve?: ApproveFn;
  /** Stops the task, which then ends with the outcome `aborted`. */
  signal?: AbortSignal;
  /** For this run only. */
  thinkingLevel?: ThinkingLevel;
  /** Makes the text an objective, which the agent works at in rounds until it is met. */
  goal?: Goal;
}

export interface CompactOptions {
  /** `discard` asks for no summary. */
  mode?: "summarize" | "discard";
  /** Only this many of the oldest. */
  exchanges?: number;
  signal?: AbortSignal;
}

export class Session {
  readonly #conversation: Conversation;
  readonly #thinkingLevel: ThinkingLevel;

  constructor(
    conversation: Conversation,
    readonly workspaceDir: string,
  ) {
    this.#conversation = conversation;
    this.#thinkingLevel = conversation.summary.settings.thinking_level;
  }

  get sessionId(): string {
    return this.#conversation.id;
  }

  /** The title, settings, tokens and cost so far. */
  get summary(): SessionSummary {
    return this.#conversation.summary;
  }

  /**
   * Runs one task, and yields all that happens in it. The last message is the `task_end` event, which
   * says whether it succeeded. With no messages, it goes on from where the last task stopped.
   */
  async *run(
    messages: OmniMessage[],
    { approve, signal, goal, thinkingLevel = this.#thinkingLevel }: RunOptions = {},
  ): AsyncGenerator<OmniMessage, void> {
    const prompt = promptOf(messages, goal);
    await this.#conversation.update({ thinking_level: thinkingLevel });
    yield* this.#follow(prompt, { ask: asking(approve), signal });
  }

  /** Replaces the model's context with a summary. Like `run`, it works as it is iterated. */
  compact({ signal, ...compaction }: CompactOptions = {}): AsyncGenerator<OmniMessage, void> {
    return this.#follow({ compaction }, { ask: asking(), signal });
  }

  /** Has the model name the session, in a request outside the conversation. */
  generateTitle(): Promise<string> {
    return this.#conversation.generateTitle();
  }

  /** Stops the task, ends background commands, and lets another process resume the session. */
  close(): Promise<void> {
    return this.#conversation.close();
  }

  async *#follow(prompt: Prompt, options: TaskOptions): AsyncGenerator<OmniMessage, void> {
    for await (const item of this.#conversation.run(prompt, options)) {
      if ("payload" in item) {
        if (!isFromUser(item)) yield item;
        continue;
      }
      const { origin, ...fragment } = item;
      yield* partialMessages(fragment).map((partial) => ({
        ...partial,
        ...(origin && { origin }),
      }));
    }
  }
}

function asking(approve: ApproveFn = () => "deny"): TaskOptions["ask"] {
  return async (call, { change }) => {
    const approval = await approve(call, change);
    return typeof approval === "object" ? approval : { decision: approval };
  };
}

function isFromUser(message: OmniMessage): boolean {
  if (!isCompleteModelMessage(message)) return false;
  const { type, role } = message.payload;
  return role === "user" && (type === "text" || type === "image_url");
}
