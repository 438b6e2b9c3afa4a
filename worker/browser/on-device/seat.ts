import { type Wllama, WllamaError } from "@wllama/wllama";
import { FloeError, toFailure } from "../../protocol/failure.ts";
import { oneAtATime } from "../../protocol/one-at-a-time.ts";

/** A model holds gigabytes, which an idle tab should give back. */
const IDLE_MS = 10 * 60_000;

/** Holds one loaded model. Its users take turns, since they share the processor and the context. */
export class Seat {
  private seated?: { key: string; model: Wllama };
  private readonly inTurn = oneAtATime();
  private idleTimer?: ReturnType<typeof setTimeout>;

  /** `key` names the model with its settings, and another key makes the seated one leave. */
  use<Value>(
    wanted: { key: string; load: () => Promise<Wllama> },
    signal: AbortSignal,
    work: (model: Wllama) => Promise<Value>,
  ): Promise<Value> {
    return this.inTurn(async () => {
      signal.throwIfAborted();
      clearTimeout(this.idleTimer);
      try {
        if (this.seated?.key !== wanted.key) await this.vacate();
        this.seated ??= { key: wanted.key, model: await wanted.load() };
        return await work(this.seated.model);
      } catch (thrown) {
        const isOrderly = thrown instanceof WllamaError || thrown instanceof FloeError;
        if (isOrderly || signal.aborted) throw thrown;
        await this.vacate();
        const advice = "It may have run out of memory, and is loaded anew for the next try.";
        throw new FloeError(
          "crashed",
          `llama.cpp stopped (${toFailure(thrown).message}). ${advice}`,
        );
      } finally {
        this.idleTimer = setTimeout(() => void this.vacate(), IDLE_MS);
      }
    });
  }

  private async vacate(): Promise<void> {
    const { seated } = this;
    this.seated = undefined;
    await seated?.model.exit();
  }
}
