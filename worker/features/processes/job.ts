import type { Clock, Command, Process } from "../../ports.ts";
import type { ProcessInfo } from "../../protocol/client/processes.ts";
import type { JobEnding } from "../../protocol/jobs.ts";
import { headOf, tailOf } from "../../tools/output.ts";

/** Older output that nobody has asked for is dropped. */
export const MAX_UNREAD_LENGTH = 512 * 1024;
const TAIL_LENGTH = 4000;
/** Enough to know a command by, in a list or a notice. */
const LABEL_LENGTH = 200;

export type Print = (text: string) => void;

/** One command of the agent's, from its start to the end of all that it started. */
export class Job {
  readonly info: ProcessInfo;
  readonly process: Process;
  /** The exit code of the line itself, which jobs started with `&` may outlive. */
  exitCode?: number;
  readonly exited: Promise<void>;
  readonly ended: Promise<void>;
  /** Set once the job is in the background. */
  onChange?: () => void;

  #takesInput: boolean;
  #stopped = false;
  #unread = "";
  #unreadLength = 0;
  readonly #watchers = new Set<Print>();

  constructor(
    launch: (onOutput: Print) => Process,
    readonly command: Pick<Command, "id" | "line" | "interactive">,
    private readonly clock: Clock,
    print?: Print,
  ) {
    const cmd = headOf(command.line, LABEL_LENGTH);
    const id = `proc-${crypto.randomUUID().slice(0, 8)}`;
    this.info = {
      id,
      cmd: cmd === command.line ? cmd : `${cmd}…`,
      startedAt: clock.now(),
      tail: "",
    };
    this.#takesInput = command.interactive ?? false;
    if (print) this.#watchers.add(print);
    this.process = launch((text) => this.#receive(text));
    this.exited = this.process.exited.then((code) => {
      this.exitCode = code;
      if (!this.process.jobs) this.#end(code);
    });
    this.ended = this.exited.then(() => this.process.jobs?.then((code) => this.#end(code)));
  }

  get takesInput(): boolean {
    return this.#takesInput && this.exitCode === undefined;
  }

  /** Prints what is unread and what follows, until `event`, `ms` or `signal` ends the wait. */
  async watch(print: Print, event: Promise<void>, ms: number, signal: AbortSignal): Promise<void> {
    const unread = tailOf(this.#unread, MAX_UNREAD_LENGTH);
    const dropped = this.#unreadLength - unread.length;
    if (dropped > 0) print(`[${dropped} earlier characters were dropped]\n`);
    if (unread) print(unread);
    this.#unread = "";
    this.#unreadLength = 0;

    const over = new AbortController();
    this.#watchers.add(print);
    await Promise.race([event, this.clock.sleep(ms, AbortSignal.any([signal, over.signal]))]);
    this.#watchers.delete(print);
    over.abort("over");
  }

  /** The end of the unread output, which stays unread. */
  peek(length: number): { text: string; isWhole: boolean } {
    return { text: tailOf(this.#unread, length), isWhole: this.#unreadLength <= length };
  }

  endInput(): void {
    this.#takesInput = false;
    this.process.endInput();
  }

  stop(): Promise<void> {
    if (!this.info.ending) {
      this.#stopped = true;
      this.process.kill();
    }
    return this.ended;
  }

  #receive(text: string): void {
    this.info.tail = tailOf(this.info.tail + text, TAIL_LENGTH);
    this.onChange?.();
    if (this.#watchers.size > 0) return this.#watchers.forEach((print) => print(text));
    this.#unreadLength += text.length;
    this.#unread += text;
    // Trimmed only now and then, so that a flood is not copied for every piece.
    if (this.#unread.length > 2 * MAX_UNREAD_LENGTH) {
      this.#unread = tailOf(this.#unread, MAX_UNREAD_LENGTH);
    }
  }

  #end(code: number | undefined): void {
    const ending: JobEnding = this.#stopped
      ? { outcome: "stopped" }
      : { outcome: code ? "failed" : "completed", exit_code: code };
    Object.assign(this.info, { ending, endedAt: this.clock.now() });
    this.onChange?.();
  }
}
