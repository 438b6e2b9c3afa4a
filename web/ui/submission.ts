import { createSignal, type Accessor } from "solid-js";
import type { Result } from "../../worker/protocol/failure.ts";

/** The sending of a form that stays open, with the reason, if it is refused. */
export interface Submission {
  busy: Accessor<boolean>;
  error: Accessor<string | undefined>;
  clearError: () => void;
  /** Does nothing while an earlier one is under way. */
  submit: () => void;
}

export function createSubmission(
  send: () => Promise<Result<unknown>>,
  onDone: () => void,
): Submission {
  const [busy, setBusy] = createSignal(false);
  const [error, setError] = createSignal<string>();

  async function submit(): Promise<void> {
    if (busy()) return;
    setBusy(true);
    const result = await send();
    setBusy(false);
    if (result.ok) onDone();
    else setError(result.error.message);
  }

  return { busy, error, clearError: () => setError(undefined), submit: () => void submit() };
}
