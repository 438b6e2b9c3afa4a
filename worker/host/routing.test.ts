import { expect, test } from "vitest";
import { createRouting } from "./routing.ts";

test("a detour takes a subscription up after its last stored record, not an unsaved one", () => {
  let tell;
  const opened = [];
  const routing = createRouting(() => ({
    subscribe: (_, listener) => ((tell = listener), () => {}),
  }));
  routing.client.subscribe({ name: "session", sessionId: "s", from: 0 }, () => {});
  tell({ type: "records", start: 0, records: [{}, {}] });
  tell({ type: "records", start: 2, records: [{}], unsaved: true });
  routing.divert({ subscribe: (topic) => (opened.push(topic), () => {}) });
  expect(opened).toEqual([{ name: "session", sessionId: "s", from: 2 }]);
});
