import { expect, onTestFinished, test, vi } from "vitest";
import { syncOnWaking } from "./waking.ts";

test.each([
  ["put away while it gathers changes syncs", true, "syncing", 1],
  ["put away with nothing to send does not sync", true, "synced", 0],
  ["shown again syncs", false, "synced", 1],
])("a page that is %s", (_, hidden, state, rounds) => {
  const document = Object.assign(new EventTarget(), { hidden });
  vi.stubGlobal("document", document).stubGlobal("addEventListener", () => {});
  onTestFinished(() => void vi.unstubAllGlobals());
  const submit = vi.fn();
  syncOnWaking({ submit }, () => state);
  document.dispatchEvent(new Event("visibilitychange"));
  expect(submit).toHaveBeenCalledTimes(rounds);
});
