import { expect, onTestFinished, test, vi } from "vitest";
import { Alarm } from "./alarm.ts";

test("an alarm keeps one timer however often it is set, and none after its end", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [ended, ring] = [new AbortController(), vi.fn()];
  const alarm = new Alarm(ended.signal, ring);
  for (const ms of [300, 200, 100, 400]) alarm.set(ms);
  expect(vi.getTimerCount()).toBe(1);
  await vi.advanceTimersByTimeAsync(100);
  expect(ring).toHaveBeenCalledOnce();
  alarm.set(100);
  ended.abort();
  await vi.advanceTimersByTimeAsync(400);
  expect(ring).toHaveBeenCalledOnce();
});
