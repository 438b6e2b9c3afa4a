import type { Clock, Runtime, Terminal, TerminalSize } from "../../ports.ts";
import type { TerminalEvent, TerminalState } from "../../protocol/client/terminal.ts";
import { FloeError } from "../../protocol/failure.ts";
import { LineTerminal } from "./line-terminal.ts";

/** How much of the output a client that joins late is shown, and the most sent for one frame. */
const KEPT_LENGTH = 256 * 1024;
const FRAME_MS = 16;

type Listener = (event: TerminalEvent) => void;

/** One session's terminal as its clients share it. It outlives each of them. */
export class SharedTerminal {
  #shell?: Terminal;
  #state: TerminalState = "unopened";
  #sent = "";
  #unsent = "";
  #pacing = false;
  readonly #listeners = new Set<Listener>();

  constructor(
    private readonly clock: Clock,
    private readonly onFrame?: () => void,
  ) {}

  subscribe(listener: Listener, signal: AbortSignal): void {
    listener({ type: "screen", text: this.#sent, state: this.#state });
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  open(runtime: Runtime, size: TerminalSize): void {
    if (this.#shell) return this.#shell.resize(size);
    this.#sent = this.#unsent = "";
    this.#publish({ type: "screen", text: "", state: "open" });
    const onOutput = (text: string): void => this.#receive(text);
    const shell =
      runtime.openTerminal?.(size, onOutput) ?? new LineTerminal(runtime, size, onOutput);
    this.#shell = shell;
    this.#state = "open";
    void shell.exited.then(() => {
      this.#flush();
      this.#shell = undefined;
      this.#state = "ended";
      this.#publish({ type: "ended" });
    });
  }

  write(keys: string): void {
    if (!this.#shell) throw new FloeError("no_terminal", "The terminal's shell is not running.");
    this.#shell.write(keys);
  }

  async close(): Promise<void> {
    this.#shell?.kill();
    await this.#shell?.exited;
  }

  #receive(text: string): void {
    this.#unsent = bounded(this.#unsent + text);
    if (!this.#pacing) void this.#pace();
  }

  /** An echo goes out at once; what follows it is gathered into frames. */
  async #pace(): Promise<void> {
    this.#pacing = true;
    await Promise.resolve();
    while (this.#flush()) await this.clock.sleep(FRAME_MS);
    this.#pacing = false;
  }

  #flush(): boolean {
    const text = this.#unsent;
    if (!text) return false;
    this.#unsent = "";
    this.#sent = bounded(this.#sent + text);
    this.#publish({ type: "output", text });
    this.onFrame?.();
    return true;
  }

  #publish(event: TerminalEvent): void {
    this.#listeners.forEach((listener) => listener(event));
  }
}

/** Drops the older half of a long text, at a line's end so as to cut no escape sequence. */
function bounded(text: string): string {
  if (text.length <= KEPT_LENGTH) return text;
  const tail = text.slice(-KEPT_LENGTH / 2);
  return tail.slice(tail.indexOf("\n") + 1);
}
