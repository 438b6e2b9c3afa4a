// Tabs on the browser's own storage, and a real runner with a real shell, behind a real relay.
import "fake-indexeddb/auto";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import type { Script } from "../../../../../e2e/model/script.ts";
import { startModelServer } from "../../../../../e2e/model/server.ts";
import { randomBytes } from "../../../../../relay/link/bytes.ts";
import { type Right, RIGHTS } from "../../../../../relay/link/terms.ts";
import { shrinkOnNode } from "../../../../../runner/node/shrink-image.ts";
import { findTraces } from "../../../../../runner/node/traces/segments.ts";
import { DiskTrace } from "../../../../../runner/node/traces/trace.ts";
import { trackInBrowser } from "../../../../browser/checkpoints.ts";
import { Database } from "../../../../browser/database.ts";
import { createBrowserFiles } from "../../../../browser/files.ts";
import { createBrowserTraceStore } from "../../../../browser/trace-store.ts";
import { systemClock } from "../../../../clock.ts";
import { startEngine } from "../../../../host/engine.ts";
import { HEADLESS_FEATURES } from "../../../../host/headless.ts";
import { until } from "../../../../host/testing/rig.ts";
import type { OpenRuntime } from "../../../../ports.ts";
import { unwrap } from "../../../../protocol/failure.ts";
import type { SessionSummary } from "../../../../protocol/summary.ts";
import { MOUNTED_GROUND, mountGround } from "../../../../state/mounts.ts";
import { encodeText } from "../../../../state/text.ts";
import { textsIn } from "../../../../testing/checkpoints-contract.ts";
import { createTabLink, startMachine } from "../../../devices/testing/paired.ts";

export const AGENT = { projectId: "default_project", agentId: "default_agent" };
export const KEY = "sk-test-0123456789abcdef";

export type Household = Awaited<ReturnType<typeof startHousehold>>;
export type Tab = Awaited<ReturnType<typeof openTab>>;

/** A laptop that has a model with a key, and has paired with the runner. */
export async function startHousehold(script: Script = [], { confine = false } = {}) {
  const machine = await startMachine({ confine });
  const model = await startModelServer({ script });
  onTestFinished(async () => {
    await model.close();
    expect(model.rejections).toEqual([]);
  });
  const laptop = await openTab();
  await laptop.submit("model.save", {
    ...{ provider: "custom", model_id: "a", client_type: "openai-chat" },
    ...{ base_url: model.baseUrl("openai-chat"), api_key: KEY },
  });
  const runner = await laptop.submit("runner.pair", { link: machine.invite(), name: "laptop" });
  const ledger = `${machine.project}/ledger`;
  const place = { runner: runner.id, name: "laptop" };

  return {
    ...{ machine, model, laptop, place },
    /** A command that either shell knows. It adds to the ledger, and leaves `NAME.txt` behind. */
    mark: (name: string) => ({
      name: "exec_command",
      args: { cmd: `echo ${name} | tee -a ${ledger} > ${name}.txt` },
    }),
    marks: () => (existsSync(ledger) ? readFileSync(ledger, "utf8").trim().split("\n") : []),
    handOver: (choices = {}) =>
      laptop.command("handover.toRunner", { ...place, sendsKey: true, ...choices }),
    heard: (event: string, times = 1) =>
      until(() => machine.news.filter((one) => one === event).length >= times),
    spaceRoot() {
      const spaces = `${machine.dataRoot}/.floe/runner/spaces`;
      return `${spaces}/${readdirSync(spaces)[0]}/root`;
    },

    async addPhone(rights: Right[] = [...RIGHTS]) {
      const phone = await openTab();
      if (!laptop.sync().space) {
        await laptop.submit("sync.create", { relay: machine.relay.url, name: "laptop" });
      }
      const { fragment } = await laptop.submit("sync.invite");
      const link = `https://app.test/pair#${fragment}`;
      const joined = phone.submit("sync.join", { link, name: "phone" });
      await Promise.race([joined, until(() => laptop.sync().invitation?.request)]);
      await laptop.submit("sync.answer", { rights });
      await joined;
      return phone;
    },
  };
}

export async function recordsOnDisk(root: string, id: string) {
  const trace = await DiskTrace.load((await findTraces(root)).find((one) => one.id === id));
  return trace.read(0, trace.summary.length);
}

async function openTab() {
  const [name, key] = [crypto.randomUUID(), randomBytes(32)];
  const sessions = new Map<string, SessionSummary>();
  let sync, homes;

  async function boot() {
    const database = await Database.claim(name);
    const [files, store] = [createBrowserFiles(database), createBrowserTraceStore(database)];
    const [link, closing] = [createTabLink(key), new AbortController()];
    const engine = await startEngine({
      ...{ files, store, fetch, clock: systemClock, shrinkImage: shrinkOnNode },
      link: { ...link, closing: closing.signal },
      openRuntime: shellOn(database),
      featureList: HEADLESS_FEATURES,
    });
    const subscriptions = [
      engine.subscribe({ name: "sync" }, (event) => (sync = event)),
      engine.subscribe({ name: "homes" }, (event) => (homes = event.homes)),
      engine.subscribe({ name: "app" }, (event) => {
        const told = event.type === "session" ? [event.session] : (event.sessions ?? []);
        for (const session of told) sessions.set(session.id, session);
      }),
    ];
    /** The next engine's claim on the database is what ends this one's writes. */
    function close() {
      for (const unsubscribe of subscriptions) unsubscribe();
      link.die();
      closing.abort();
    }
    onTestFinished(close);
    return { engine, files, store, close };
  }

  const tab = {
    ...(await boot()),
    sync: () => sync,
    deviceId: () => sync.space.members[0].id,
    runner: () => homes?.find(({ kind }) => kind === "runner"),
    /** Most tests have one conversation. */
    summary: () => [...sessions.values()].find(({ parentId }) => !parentId),
    children: () => [...sessions.values()].filter(({ parentId }) => parentId),
    records: () => tab.store.read(tab.summary().id, 0, tab.summary().length),
    submit: async (operation, input = {}) => unwrap(await tab.engine.submit(operation, input)),
    command: (operation, input = {}) =>
      tab.submit(operation, { sessionId: tab.summary().id, ...input }),
    query: async (operation, input = {}) => unwrap(await tab.engine.query(operation, input)),
    texts: () => textsIn(tab.files, tab.summary().workspace),
    isHome: () => tab.summary()?.home?.device === tab.deviceId() && !tab.summary().elsewhere,
    /** Waits for the question about the call that has this id, and answers it. */
    async allow(toolCallId: string) {
      await until(() => tab.summary()?.task?.state === "awaiting_approval");
      await until(() => tab.runner()?.state === "online");
      await tab.command("session.approve", { toolCallId, decision: "allow" });
    },
    async reload() {
      tab.close();
      Object.assign(tab, await boot());
    },
  };
  return tab;
}

/** It knows `mark`'s line. Any other runs until it is killed. */
function shellOn(database: Database): OpenRuntime {
  return (ground) => {
    const { files: tracked, checkpoints } = trackInBrowser(database, ground);
    const files = mountGround(tracked, ground);
    return {
      ...{ id: "offline", ground: MOUNTED_GROUND, files, checkpoints },
      about: { platform: "a browser", osVersion: "", shell: "none" },
      start({ line }) {
        const [, name, ledger] = /^echo (\S+) \| tee -a (\S+)/.exec(line) ?? [];
        let kill = () => {};
        const exited = new Promise<number>((resolve) => {
          kill = () => resolve(137);
          if (!name) return;
          appendFileSync(ledger, `${name}\n`);
          const written = files.write(`/workspace/${name}.txt`, encodeText(`${name}\n`));
          written.then(() => resolve(0), kill);
        });
        return { exited, kill, write() {}, endInput() {}, interrupt: kill };
      },
    };
  };
}
