// A real runner on a real folder, behind a relay that can be made to misbehave.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { onTestFinished } from "vitest";
import { randomBytes } from "../../../../relay/link/bytes.ts";
import { invitationLink } from "../../../../relay/link/invitation.ts";
import { type Right, RIGHTS } from "../../../../relay/link/terms.ts";
import { dialFromNode } from "../../../../relay/server/dial.ts";
import { startFaultyRelay } from "../../../../relay/testing/faulty-relay.ts";
import { temporaryFolder } from "../../../../runner/node/testing/folder.ts";
import { type Runner, startRunner } from "../../../../runner/pair/runner.ts";
import { systemClock } from "../../../clock.ts";
import type { LinkPorts } from "../../../ports.ts";
import { createMemoryFiles } from "../../../state/memory-files.ts";
import { RemoteSession } from "../remote-session.ts";
import { Runners } from "../runners.ts";

export const canConfine =
  spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status === 0;

export async function startMachine({ confine = false } = {}) {
  const top = temporaryFolder();
  const [dataRoot, project] = [`${top}/data`, `${top}/project`];
  mkdirSync(project);
  const relay = await startFaultyRelay();
  let runner: Runner | undefined;
  const machine = {
    ...{ top, dataRoot, project, relay },
    grants: [...RIGHTS] as Right[],
    /** What has happened to work that was handed over. */
    news: [] as string[],
    devices: () => runner.devices,
    invite: () => invitationLink("https://app.test", { ...runner.invite(), relay: relay.url }),
    async start(folders = [project]) {
      let onRelay = () => {};
      const connected = new Promise<void>((resolve) => (onRelay = resolve));
      const approve = async () => machine.grants;
      runner = await startRunner({
        dataRoot,
        folders,
        confine,
        relay: relay.url,
        approve,
        onRelay,
        onWork: (_session, event) => machine.news.push(event),
      });
      await connected;
    },
    async stop() {
      await runner?.close();
      runner = undefined;
    },
  };
  await machine.start();
  onTestFinished(async () => {
    await machine.stop();
    await relay.close();
  });
  return machine;
}

export type Machine = Awaited<ReturnType<typeof startMachine>>;

/** One tab's link. After `die` it is as if the tab had been closed. */
export function createTabLink(key = randomBytes(32)) {
  const sockets: { close(): void }[] = [];
  let isDead = false;
  const link: LinkPorts = {
    deviceKey: async () => key,
    dial(url, events) {
      const socket = isDead ? { send() {}, close() {} } : dialFromNode(url, events);
      sockets.push(socket);
      return socket;
    },
  };
  function die() {
    isDead = true;
    for (const socket of sockets) socket.close();
  }
  onTestFinished(die);
  return { ...link, die, reloaded: () => createTabLink(key) };
}

/** Pairs a device with no engine around it. */
export async function pairDevice(machine: Machine, name = "phone") {
  const files = createMemoryFiles();
  const runners = new Runners(files, createTabLink());
  const connection = runners.paired((await runners.pair(machine.invite(), name)).id);
  /** A session's runtime in the midst of a task, and so with all the patience in the world. */
  function open(session = "s1", workspace = machine.project) {
    const ground = { workspace, agentState: "/a", scratchpad: `/scratch/${session}` };
    const services = { files, clock: systemClock };
    const remote = new RemoteSession(connection, ground, services);
    remote.beginTask(new AbortController().signal);
    return remote.runtime;
  }
  return { files, runners, connection, open };
}
