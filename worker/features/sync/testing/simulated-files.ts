// Edits to agents' files, with a record of what must survive them. Each edit writes a mark of its
// own, and a mark may go only where somebody who had it in front of them replaced it.
import { expect } from "vitest";
import { encodeText } from "../../../state/text.ts";
import { filesIn as listArea } from "../documents/places/index.ts";
import { agent, ask, conflictsOf, glance, STATE, textAt } from "../documents/testing/desk.ts";
import type { Device } from "./space-rig.ts";

const helper = { ...agent, agentId: "helper" };
const HELPER = STATE.replace("default_agent", "helper");
const PATHS = [
  ...["AGENTS.md", "memory/fact.md", "skills/mine/SKILL.md", "notes", "notes/today.md"].map(
    (name) => `${STATE}/${name}`,
  ),
  `${HELPER}/AGENTS.md`,
  `${HELPER}/memory/fact.md`,
];

const marksIn = (text = "") => text.match(/<\d+>/g) ?? [];

export function filesIn(pick: <Value>(values: Value[]) => Value) {
  const wanted = new Set<string>();
  /** A settlement may bring back what another device replaces at the same time. */
  const settled = new Set<string>();

  async function replace(device: Device, path: string, mark?: string) {
    const text = await textAt(device, path);
    const [before, after] = [text, mark].map((one) => (one === undefined ? one : encodeText(one)));
    const isDone = await device.files.swap(path, { before, after }).catch(() => false);
    if (!isDone) return;
    for (const old of marksIn(text)) wanted.delete(old);
    if (mark) wanted.add(mark);
  }

  async function textsOf(device: Device, owners = [agent, helper]) {
    const texts = {};
    for (const owner of owners) {
      for (const [path] of await listArea(device.files, owner, "agent_state")) {
        texts[path] = await textAt(device, path);
      }
    }
    return texts;
  }

  async function settle(device: Device, conflict) {
    const read = conflict && (await device.engine.query("conflict.get", { path: conflict.path }));
    if (!read?.ok) return;
    const { path, versions, isDisplaced } = read.value;
    const [chosen, keepsOthers] = [isDisplaced ? undefined : pick(versions), pick([true, false])];
    const outcome = chosen ? { kind: "version", id: chosen.id } : { kind: "folder" };
    const seen = versions.map(({ id }) => id);
    const result = await device.engine.submit("conflict.settle", {
      path,
      seen,
      outcome,
      keepsOthers,
    });
    if (!result.ok) return expect(["conflict", "settled"]).toContain(result.error.code);
    for (const version of versions) {
      for (const mark of marksIn(version.text)) {
        if (version === chosen || keepsOthers) settled.add(mark);
        else wanted.delete(mark);
      }
    }
  }

  async function stateOf(device: Device) {
    const conflicts = {};
    for (const { path } of await conflictsOf(device)) {
      conflicts[path] = (await ask(device, "conflict.get", { path })).versions.map(
        ({ text }) => text,
      );
    }
    const { leftOut } = await glance(device, "conflicts");
    return { texts: await textsOf(device), conflicts, leftOut };
  }

  return {
    write: (device: Device, mark: string) => replace(device, pick(PATHS), mark),
    remove: (device: Device) => replace(device, pick(PATHS)),
    settle: async (device: Device) => settle(device, pick(await conflictsOf(device))),

    /** Offline and at rest, so that nothing arrives between the looking and the deleting. */
    async removeAgent(device: Device) {
      device.goOffline();
      await device.engine.submit("sync.now", {});
      const marks = marksIn(JSON.stringify(await textsOf(device, [helper])));
      const { ok } = await device.engine.submit("agent.delete", { agent: helper });
      if (ok) for (const mark of marks) wanted.delete(mark);
      device.goOnline();
    },

    async settleAll(device: Device) {
      for (const conflict of await conflictsOf(device)) await settle(device, conflict);
    },

    async check([first, ...others]: Device[]) {
      const state = await stateOf(first);
      for (const other of others) expect(await stateOf(other)).toEqual(state);
      expect(state.leftOut).toEqual([]);
      const present = marksIn(JSON.stringify(state));
      expect(
        [...wanted].filter((mark) => !present.includes(mark)),
        "lost",
      ).toEqual([]);
      expect(
        present.filter((mark) => !wanted.has(mark) && !settled.has(mark)),
        "came back",
      ).toEqual([]);
    },
  };
}
