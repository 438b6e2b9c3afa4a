import { createEffect, createSignal, type Accessor } from "solid-js";
import type { Failure, Result } from "../../worker/protocol/failure.ts";

export interface Answer<Value> {
  /** Undefined until the engine has answered. It outlasts a later failure. */
  value: Accessor<Value | undefined>;
  failure: Accessor<Failure | undefined>;
  /** Asks again after a change, and passes over the answers to earlier questions. */
  refresh: () => Promise<void>;
}

/**
 * The engine's answer to `ask`, which is asked again when what it reads changes. Unlike a resource
 * it never suspends the page, so a field keeps its focus while it is typed in.
 */
export function createAnswer<Value>(ask: () => Promise<Result<Value>> | undefined): Answer<Value> {
  const [value, setValue] = createSignal<Value>();
  const [failure, setFailure] = createSignal<Failure>();
  let asked = 0;
  /** Waiting for the very latest would show nothing while questions come faster than answers. */
  let oldestWanted = 0;

  async function askOnce(): Promise<void> {
    const question = ++asked;
    const result = await ask();
    if (!result || question < oldestWanted) return;
    oldestWanted = question;
    setFailure(result.ok ? undefined : result.error);
    if (result.ok) setValue(() => result.value);
  }

  function refresh(): Promise<void> {
    oldestWanted = asked + 1;
    return askOnce();
  }

  createEffect(() => void askOnce());
  return { value, failure, refresh };
}
