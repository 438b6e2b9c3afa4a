/** The subscribers of a topic that is sent whole. None hears the same thing twice in a row. */
export class Audience<Event> {
  /** Each with what it was last told. */
  readonly #listeners = new Map<(event: Event) => void, string>();

  get isEmpty(): boolean {
    return this.#listeners.size === 0;
  }

  /** It hears nothing until the next `tell`. */
  join(listener: (event: Event) => void, signal: AbortSignal): void {
    this.#listeners.set(listener, "");
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  tell(event: Event): void {
    const text = JSON.stringify(event);
    for (const [listener, told] of this.#listeners) {
      this.#listeners.set(listener, text);
      if (told !== text) listener(event);
    }
  }
}
