// Conversations that go on and are deleted, with a record of what must survive.
import { expect } from "vitest";
import { until } from "../../../host/testing/rig.ts";
import { ask } from "../documents/testing/desk.ts";
import type { Device } from "./space-rig.ts";

export function conversationsIn(pick: <Value>(values: Value[]) => Value) {
  /** What a conversation gained unseen by whoever deleted it lives on in another. */
  const wanted = new Set<string>();
  const deleted = new Set<string>();
  const traceOf = (device: Device, id: string) => JSON.stringify(device.store.traces.get(id) ?? []);

  async function answered(device: Device, id: string, mark: string) {
    await until(() => !device.store.summaries.get(id)?.task);
    wanted.add(mark);
  }

  return {
    async start(device: Device, text: string) {
      await answered(device, (await device.sync("session.start", { text })).id, text);
    },

    async send(device: Device, text: string) {
      const own = (await ask(device, "session.list")).filter(({ elsewhere }) => !elsewhere);
      const sessionId = pick(own)?.id;
      if (!sessionId) return;
      const { ok } = await device.engine.submit("session.send", { sessionId, text });
      if (ok) await answered(device, sessionId, text);
    },

    async remove(device: Device) {
      const sessionId = pick(await ask(device, "session.list"))?.id;
      if (!sessionId) return;
      const seen = traceOf(device, sessionId);
      const { ok } = await device.engine.submit("session.delete", { sessionId });
      if (!ok) return;
      deleted.add(sessionId);
      for (const mark of wanted) if (seen.includes(mark)) wanted.delete(mark);
    },

    async check([first, ...others]: Device[]) {
      const tracesOf = ({ store }: Device) => Object.fromEntries(store.traces);
      for (const other of others) expect(tracesOf(other)).toEqual(tracesOf(first));
      const all = JSON.stringify(tracesOf(first));
      expect(
        [...wanted].filter((mark) => !all.includes(mark)),
        "lost",
      ).toEqual([]);
      expect(
        [...deleted].filter((id) => first.store.traces.has(id)),
        "came back",
      ).toEqual([]);
    },
  };
}
