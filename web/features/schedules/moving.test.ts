import { expect, onTestFinished, test, vi } from "vitest";
import { AGENT_STATE, startRig } from "../../../worker/host/testing/rig.ts";
import { decodeText } from "../../../worker/state/text.ts";
import { errand, finishErrand } from "../handover/open.ts";
import { moveHere, movesOf, moveWithFiles } from "./moving.ts";

const scheduleIn = (workspace: string) => ({
  agentId: "default_agent",
  name: "daily",
  fields: { prompt: "Tidy", workspace },
});

test("a schedule with a workspace leaves as a conversation in it, which takes the files", async () => {
  onTestFinished(() => finishErrand());
  const rig = await startRig();
  const { folder } = await rig.command("workspace.create", { name: "Site" });
  await moveWithFiles(rig.engine, scheduleIn(folder));
  expect(rig.summary()).toMatchObject({ id: errand().sessionId, workspace: folder });
  const saved = decodeText(await rig.files.read(`${AGENT_STATE}/schedule/daily.toml`));
  expect(saved).toContain(`session_id = "${rig.id()}"`);
  expect(saved).not.toContain(folder);
});

test.each([
  ["/here", "/here"],
  ["/there", undefined],
])("a schedule in %s that is brought here runs in %s", async (workspace, kept) => {
  const submit = vi.fn(async () => ({ ok: true }));
  const workspaces = {
    list: () => ({}),
    nameOf: (folder) => (folder === "/here" ? "Here" : undefined),
  };
  await moveHere({ submit }, scheduleIn(workspace), workspaces, false);
  expect(submit.mock.calls.map(([name]) => name)).toEqual(["schedule.save", "schedule.move"]);
  expect(submit.mock.calls[0][1].fields.workspace).toBe(kept);
});

test("a schedule that continues a conversation is brought back only while that is away", () => {
  const device = { isSelf: false, kind: "runner", canMove: true };
  const canCome = (session) =>
    movesOf({ device, fields: { session_id: "s" } }, { get: () => session }).canCome;
  expect([{ elsewhere: true }, {}, undefined].map(canCome)).toEqual([true, false, false]);
});
