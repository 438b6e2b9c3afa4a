import { createSignal } from "solid-js";
import type { Result } from "../../worker/protocol/failure.ts";

export interface Toast {
  message: string;
  tone?: "danger";
  action?: { label: string; run: () => void };
}

const MAX_TOASTS = 3;

const [toasts, setToasts] = createSignal<Toast[]>([]);
export { toasts };

/** Shows a short note. One in the `danger` tone stays until it is dismissed. */
export function toast(message: string, options: Omit<Toast, "message"> = {}): void {
  setToasts((shown) =>
    [...shown.filter((one) => one.message !== message), { message, ...options }].slice(-MAX_TOASTS),
  );
}

export function dismissToast(dismissed: Toast): void {
  setToasts((shown) => shown.filter((one) => one !== dismissed));
}

/** Waits for the engine's answer and shows a failure. Resolves to whether it went well. */
export async function toastFailure(answer: Promise<Result<unknown>>): Promise<boolean> {
  const result = await answer;
  if (!result.ok) toast(result.error.message, { tone: "danger" });
  return result.ok;
}

/** As `toastFailure`, for an answer that has a value. */
export async function valueOrToast<Value>(
  answer: Promise<Result<Value>>,
): Promise<Value | undefined> {
  const result = await answer;
  if (result.ok) return result.value;
  toast(result.error.message, { tone: "danger" });
  return undefined;
}
