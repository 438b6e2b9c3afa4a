import { expect, test } from "vitest";
import { run, startRig, until } from "./testing/rig.ts";

test("an engine that does not confine runs nothing for a session that was confined", async () => {
  const plain = await startRig();
  const first = await startRig({
    script: [{ calls: [run("hold")] }],
    openRuntime: (ground) => ({ ...plain.shell.openRuntime(ground), isConfined: true }),
  });
  await first.start();
  await until(() => plain.shell.ran.length > 0);

  const next = await startRig({ store: first.store, files: first.files });
  await next.idle();
  expect(next.payloads("task_end")).toMatchObject([{ error: { code: "confined" } }]);
  const refused = { code: "confined" };
  await expect(next.command("session.send", { text: "Go on" })).rejects.toMatchObject(refused);
  await expect(next.command("shell.run", { line: "ls" })).rejects.toMatchObject(refused);
  const { id: sessionId } = await next.command("session.fork");
  await expect(next.command("session.continue", { sessionId })).rejects.toMatchObject(refused);
  expect([next.shell.ran, next.model.requests]).toEqual([[], []]);
});
