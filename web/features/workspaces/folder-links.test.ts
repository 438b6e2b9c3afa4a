import "fake-indexeddb/auto";
import { expect, onTestFinished, test } from "vitest";
import { startRig, until } from "../../../worker/host/testing/rig.ts";
import { forgetDeadLinks, readLink, writeLink } from "./folder-links.ts";

test("a link goes with its workspace, also one that went while no page was open", async () => {
  const rig = await startRig();
  const named = (await rig.command("workspace.create", { name: "Site" })).folder;
  const waiting = await rig.command("workspace.prepare");
  const temporary = (await rig.command("session.create")).workspace;
  for (const workspace of [named, waiting, temporary, "/long/gone"]) {
    await writeLink(workspace, { handle: { name: "notes" }, agreed: new Map() });
  }
  const forgotten = (workspace: string) => until(async () => !(await readLink(workspace)));

  onTestFinished(forgetDeadLinks(rig.engine));
  await forgotten("/long/gone");
  expect(await Promise.all([named, temporary].map(readLink))).not.toContain(undefined);
  await rig.command("workspace.delete", { workspace: named });
  await forgotten(named);
  await rig.command("session.delete");
  await forgotten(temporary);
  expect(await readLink(waiting)).toBeDefined();
});
