import type { WebContainerProcess } from "@webcontainer/api";
import { fromBase64, toBase64 } from "../../worker/protocol/base64.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import type { Instance } from "./api.ts";

/** As in inside/wire.js. The terminal may put escape codes and a carriage return around it. */
const MESSAGE = /floe<([A-Za-z0-9+/=]+)/;
const MAX_NOISE_LENGTH = 300;

/** Messages to and from one of our scripts in the container. */
export class Line<Order, Report> {
  readonly #writer: WritableStreamDefaultWriter<string>;
  readonly #reader: ReadableStreamDefaultReader<string>;
  readonly #lines: string[] = [];
  #rest = "";
  /** The last of what was no message, such as Node's report of a crash. */
  #noise = "";

  private constructor(private readonly process: WebContainerProcess) {
    this.#writer = process.input.getWriter();
    this.#reader = process.output.getReader();
    // The stream need not end with the process. A script exits only if it fails or is killed.
    void Promise.allSettled([process.exit]).then(() => this.#reader.cancel());
  }

  static async open<Order, Report>(
    instance: Instance,
    args: string[],
  ): Promise<Line<Order, Report>> {
    const line = new Line<Order, Report>(await instance.spawn("node", args));
    await line.receive();
    return line;
  }

  send(order: Order): Promise<void> {
    return this.#writer.write(
      `floe>${toBase64(new TextEncoder().encode(JSON.stringify(order)))}\n`,
    );
  }

  /** One call at a time. Fails once the script has ended. */
  async receive(): Promise<Report> {
    for (;;) {
      const text = this.#lines.shift();
      const data = text && MESSAGE.exec(text)?.[1];
      if (data) return JSON.parse(new TextDecoder().decode(fromBase64(data))) as Report;
      if (text === undefined) await this.#readMore();
      else this.#noise = `${this.#noise} ${text.trim()}`.slice(-MAX_NOISE_LENGTH);
    }
  }

  /** Does not wait, since a process in a hot loop may never exit. */
  close(): void {
    this.process.kill();
    void this.#reader.cancel();
  }

  async #readMore(): Promise<void> {
    const { done, value } = await this.#reader.read();
    if (done)
      throw new FloeError("stopped", `Floe's process in the WebContainer ended.${this.#noise}`);
    const [first = "", ...others] = value.split("\n");
    this.#lines.push(this.#rest + first, ...others);
    this.#rest = this.#lines.pop() ?? "";
  }
}
