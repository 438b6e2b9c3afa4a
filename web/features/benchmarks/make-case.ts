import type { Navigator } from "@solidjs/router";
import type { Client } from "../../../worker/protocol/client/index.ts";
import { t } from "../../strings/index.ts";
import { dismissToast, toast, toasts, valueOrToast } from "../../ui/toast.ts";
import { benchmarkHref } from "./address.ts";

/** Turns a conversation into a case, and opens that in the editor. */
export async function makeCase(
  client: Client,
  sessionId: string,
  navigate: Navigator,
): Promise<void> {
  const text = t.benchmarks.cases;
  toast(text.drafting);
  const made = await valueOrToast(client.submit("case.fromSession", { sessionId }));
  toasts()
    .filter(({ message }) => message === text.drafting)
    .forEach(dismissToast);
  if (!made) return;
  const { name, notes } = made;
  navigate(benchmarkHref(made, "cases", { case: name }), {
    state: { notes: [text.drafted, ...notes] },
  });
}
