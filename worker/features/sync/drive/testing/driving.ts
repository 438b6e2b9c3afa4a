import { onTestFinished } from "vitest";
import { until } from "../../../../host/testing/rig.ts";
import { unwrap } from "../../../../protocol/failure.ts";
import { Transcript } from "../../../../protocol/transcript.ts";
import type { Device } from "../../testing/space-rig.ts";

/** What a page on `device` would hold of a session on `home`, once the two are linked. */
export async function open(device: Device, home: Device, sessionId = home.id()) {
  const { engine } = device;
  const transcript = new Transcript();
  const page = {
    records: [],
    items: new Map(),
    summaries: new Map(),
    homes: [],
    home: () => page.homes.find(({ id }) => id === home.deviceId),
    summary: () => page.summaries.get(sessionId),
    submit: (name, input = {}) => engine.submit(name, { sessionId, ...input }),
    command: async (name, input = {}) => unwrap(await page.submit(name, input)),
    query: (name, input = {}) => engine.query(name, { sessionId, place: { sessionId }, ...input }),
    question: (nth = 1) =>
      until(
        () =>
          page.records.filter(({ payload }) => payload.type === "approval_request")[nth - 1]
            ?.payload,
      ),
    /** Resolves when the task has ended, and all of it has come. */
    async caughtUp() {
      await until(() => {
        const { task, length } = home.store.summaries.get(sessionId);
        return !task && page.records.length >= length;
      });
    },
  };
  onTestFinished(engine.subscribe({ name: "homes" }, ({ homes }) => (page.homes = homes)));
  onTestFinished(
    engine.subscribe({ name: "app" }, (event) => {
      if (event.type !== "snapshot" && event.type !== "session") return;
      for (const one of event.sessions ?? [event.session]) page.summaries.set(one.id, one);
    }),
  );
  onTestFinished(
    engine.subscribe({ name: "session", sessionId, from: 0 }, (event) => {
      page.records.push(...(event.records ?? []));
      const items = event.records
        ? transcript.applyRecords(event)
        : transcript.applyFragments(event.fragments);
      for (const item of items) page.items.set(item.id, item);
    }),
  );
  await until(() => page.home()?.state === "online" && page.summary());
  return page;
}
