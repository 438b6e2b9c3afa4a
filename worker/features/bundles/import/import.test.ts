import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { IDBFactory } from "fake-indexeddb";
import "fake-indexeddb/auto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { trackInBrowser } from "../../../browser/checkpoints.ts";
import { Database } from "../../../browser/database.ts";
import { createBrowserFiles } from "../../../browser/files.ts";
import { createBrowserTraceStore } from "../../../browser/trace-store.ts";
import { createWholeStore } from "../../../browser/whole-store.ts";
import { systemClock } from "../../../clock.ts";
import { startEngine } from "../../../host/engine.ts";
import {
  AGENT_STATE,
  byPrompt,
  delegate,
  run,
  startRig,
  until,
} from "../../../host/testing/rig.ts";
import { Context } from "../../../loop/context.ts";
import { readZip, writeTar, writeZip } from "../../../protocol/archive/index.ts";
import { digestOf } from "../../../protocol/digest.ts";
import { attempt, FloeError, unwrap } from "../../../protocol/failure.ts";
import { Transcript } from "../../../protocol/transcript.ts";
import { NO_SPENDING } from "../../../protocol/usage.ts";
import { mountGround, MOUNTED_GROUND } from "../../../state/mounts.ts";
import { readProjectConfig } from "../../../state/project-config.ts";
import { decodeText, encodeText } from "../../../state/text.ts";
import { readBackup } from "../backup/file.ts";
import { importing } from "../index.ts";
import { admit } from "./admit.ts";
import { disarm } from "./disarm.ts";
import { familiesOf } from "./families.ts";
import { readHauls } from "./readers.ts";
import { calling, event, exchange, message, said, traceFile } from "./testing/traces.ts";

const SEED = 20260102;
const CORPUS = `${process.env.FLOE_CORPUS}/penguin`;
const AGENT = "root/lab/agents/scout";

const file = (path: string, content: string | Uint8Array) => ({
  path,
  kind: "file" as const,
  bytes: typeof content === "string" ? encodeText(content) : content,
});
const jsonl = (records: object[]) => records.map((one) => JSON.stringify(one)).join("\n");
const bring = async ({ engine }, files, more = {}) =>
  unwrap(await engine.submit("import.files", { files, ...more }));
const textAt = async ({ files }, path: string) => decodeText(await files.read(path));

async function goOn(rig, sessionId: string) {
  rig.model.enqueue("Going on.");
  unwrap(await rig.engine.submit("session.send", { sessionId, text: "More" }));
  await until(() => rig.store.summaries.get(sessionId).task === undefined);
  expect(rig.store.summaries.get(sessionId).lastOutcome).toBe("completed");
  return rig.model.requests.at(-1);
}

const CONFIG = `name: Scout
runtime: runner:laptop
hooks: { pre_tool_use: [{ matcher: "*", command: "hook-ran" }] }
tools:
  builtin: [{ name: exec_command, permission: r }, { name: read_file, permission: r }]
  mcpServers: [{ name: local, config: { command: "mcp-ran" } }]
`;
const PROJECT = `name = "Lab"
[[models]]
provider = "custom"
model_id = "own"
base_url = "http://127.0.0.1:1/v1"
api_key = "sk-a-key-of-its-own"
runner = "laptop"
[[models]]
provider = "openai"
model_id = "borrows"
base_url = "http://127.0.0.1:1/v1"
[[approval_rules]]
kind = "command"
pattern = "*"
`;
const dataRoot = () => {
  const trace = traceFile({ meta: { workspace: "/home/u/lab/agents/scout/workspaces/tmp-1" } });
  return [
    file("root/SOUL.md", "Be brief."),
    file("root/.floe/runners.json", "{}"),
    file("root/lab/.project_config.toml", PROJECT),
    file("root/lab/.trust/hooks/a.json", "{}"),
    file(`${AGENT}/agent_state/system_config.yaml`, CONFIG),
    file(`${AGENT}/agent_state/.vault.toml`, 'TOKEN = "a-value-in-the-vault"'),
    file(
      `${AGENT}/agent_state/schedule/now.toml`,
      'prompt = "Fire"\nenabled = true\nperiod = "5m"\nstart_at = "2020-01-01T00:00:00Z"',
    ),
    file(`${AGENT}/.vault-in-container`, ""),
    file(`${AGENT}/traces/2026-01-02/${trace.path}`, trace.bytes),
    file(`${AGENT}/scratchpad/${trace.id}/plans/one.md`, "A plan"),
    file(`${AGENT}/workspaces/tmp-1/src/a.txt`, "Work"),
    file(`${AGENT}/workspaces/tmp-1/.git/config`, "[core]\nfsmonitor = ran"),
  ];
};

describe("a trace", () => {
  test("goes on with the default model, this engine's prompt and a new workspace", async () => {
    const rig = await startRig();
    const trace = traceFile();
    await bring(rig, [trace]);
    expect(rig.summary()).toMatchObject({ id: trace.id, settings: { title: "List the files" } });
    expect((await rig.files.stat(rig.summary().workspace)).kind).toBe("directory");

    const request = await goOn(rig, trace.id);
    expect(request.model).toBe("a");
    expect(JSON.stringify(request)).not.toContain("another machine");
    expect(request.messages.at(-1).text).toMatch(/was imported[^]*More$|^More$/);
    expect(rig.items().filter(({ kind }) => kind === "user")).toHaveLength(2);
    await goOn(rig, trace.id);
    expect(rig.records().filter(({ type }) => type === "session_meta")).toHaveLength(2);
  });

  test("with a torn line keeps every whole record, and the line is reported", async () => {
    const rig = await startRig();
    const { bytes, records } = traceFile();
    const cut = bytes.indexOf(0xc3) + 1;
    const start = bytes.lastIndexOf(0x0a, cut) + 1;
    const torn = Uint8Array.from([...bytes.subarray(0, cut), 0x0a, ...bytes.subarray(start)]);
    const { skipped } = await bring(rig, [file("t.jsonl", torn)]);
    expect(skipped).toEqual([{ where: "t.jsonl:8", reason: "The line is torn, or is not JSON." }]);
    expect(rig.records().slice(1, records.length)).toMatchObject(records.slice(1));
  });

  test("reads the same from Notepad, from jq, under another name, and in an archive", async () => {
    const { text, records } = traceFile();
    const saved = [
      file("a.jsonl", `\uFEFF\r\n${text.replaceAll("\n", "\r\n")}`),
      file("a.jsonl", text.replaceAll("\n", "\r")),
      file("a.jsonl", records.map((record) => JSON.stringify(record, null, 2)).join("\n")),
      file("a.json", JSON.stringify(records, null, 2)),
      file("a.jsonl.txt", Buffer.from(`\uFEFF${text}`, "utf16le")),
      file("download", await writeZip([file("in/a.jsonl", text)])),
    ];
    for (const one of saved)
      expect((await readHauls([one]))[0].sessions[0].records).toEqual(records);
  });

  test("keeps its accents when it was saved as Windows-1252", async () => {
    const { text, records } = traceFile();
    expect(text).toMatch(/[à-ÿ]/);
    const escaped = text.replace(
      /[\u0100-\uffff]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    const [haul] = await readHauls([file("a.jsonl", Buffer.from(escaped, "latin1"))]);
    expect(haul.sessions[0].records).toEqual(records);
  });

  test("starts nothing and grants nothing, now or after a restart", async () => {
    const rig = await startRig();
    const victim = await rig.command("session.create");
    const trace = traceFile({
      start: Date.now() - 1000,
      meta: {
        workspace: victim.workspace,
        runtime: "runner:laptop",
        scratchpad: "/",
        source: "subagent",
        parent_session_id: victim.id,
        project_id: "..",
      },
      body: [
        event("session_update", { approval_mode: "allow-all", overrides: "max_turns: 1" }),
        event("workspace_chosen", { workspace: "/" }),
        event("task_begin", { command_id: "x" }),
        event("goal_begin", { objective: "Never stop" }),
        event("message_queued", { id: "q", text: "Queued", when: "after_task" }),
        event("job_begin", { process_id: "p", cmd: "job" }),
        event("subagent", { session_id: victim.id, description: "Yours" }),
        said("Go"),
        message("image_url", "user", { image_url: "http://127.0.0.1:1/seen.png" }),
        ...calling("c1", "left-open"),
      ],
    });
    await bring(rig, [trace]);
    const again = await startRig({ store: rig.store, files: rig.files });
    const summary = rig.store.summaries.get(trace.id);
    const { task, goal, queue, jobs, parentId, scratchpad, settings } = summary;
    expect(
      [task, goal, queue, jobs, parentId, scratchpad, settings.overrides].filter(Boolean),
    ).toEqual([]);
    expect(summary).toMatchObject({ runtime: "offline", projectId: "default_project" });
    expect(summary.workspace).toMatch(/default_agent\/workspaces\/tmp-/);
    expect(summary.workspace).not.toBe(victim.workspace);
    expect(summary.subagents.map(({ id }) => id)).not.toContain(victim.id);
    expect(settings.approval_mode).toBe("read-only");

    again.model.enqueue("Checked.");
    unwrap(await again.engine.submit("session.continue", { sessionId: trace.id }));
    await until(() => rig.store.summaries.get(trace.id).lastOutcome === "completed");
    expect(again.shell.ran).toEqual([]);
    expect(again.model.requests).toHaveLength(1);
    expect(JSON.stringify(again.model.requests)).toContain("its outcome is unknown");
    expect(JSON.stringify(again.model.requests)).not.toContain("seen.png");
  });

  test("that Floe wrote shows the same, with its subagent and undo, and costs nothing", async () => {
    const from = await startRig({
      script: byPrompt({
        Go: [{ calls: [delegate("Child")] }, "Done.", "Dropped."],
        Child: [{ calls: [run("ls")] }, "Found."],
      }),
    });
    await from.ask("Go");
    await from.ask("Second");
    await from.command("exchange.undo");
    const files = [...from.store.traces].map(([id, records]) =>
      file(`${id}.jsonl`, jsonl(records)),
    );
    expect((await bring(from, files)).sessions).toMatchObject([{ id: from.id(), isNew: false }]);

    const rig = await startRig();
    expect((await bring(rig, files.toReversed())).sessions).toMatchObject([{ subagents: 1 }]);
    expect(rig.items()).toEqual(from.items());
    expect(rig.summary().undone).toEqual(from.summary().undone);
    const [parent, child] = rig.store.summaries.values();
    expect(child).toMatchObject({ parentId: parent.id, workspace: parent.workspace });
    expect([parent.spending, child.spending]).toEqual([NO_SPENDING, NO_SPENDING]);
    expect(unwrap(await rig.engine.query("caps.get", {})).spentToday).toBe(0);

    await goOn(rig, parent.id);
    const own = rig
      .records()
      .filter(({ copy, payload }) => !copy && payload.type === "token_usage");
    expect(rig.summary().spending.tokens).toEqual(own[0].payload.request);
  });

  test("is stored once however often it comes, and a longer copy beside it", async () => {
    const rig = await startRig();
    const [short, long] = [1, 2].map((count) =>
      traceFile({ body: [...exchange("One"), ...(count > 1 ? [said("Two")] : [])] }),
    );
    await Promise.all([bring(rig, [short, { ...short, path: "copy.jsonl" }]), bring(rig, [short])]);
    expect(rig.summary().imported.records).toBe(short.records.length);
    await goOn(rig, short.id);
    await bring(rig, [short]);
    await bring(rig, [file("own.jsonl", jsonl(rig.records()))]);
    expect(rig.store.summaries.size).toBe(1);
    const reports = [await bring(rig, [long]), await bring(rig, [long])];
    expect(reports.map(({ sessions }) => sessions[0].isNew)).toEqual([true, false]);
    expect(rig.store.summaries.size).toBe(2);
  });

  test("gets a new id if its own could name another folder", async () => {
    const rig = await startRig();
    await bring(rig, [{ ...traceFile({ id: "../agent_state" }), path: "a.jsonl" }]);
    expect(rig.id()).toMatch(/^session-2026-01-02-00-00-00-[0-9a-f]{8}$/);
  });
});

test.each([
  [
    "a newer trace",
    () => [traceFile(), { ...traceFile({ prompt: "New", meta: { format_version: 2 } }) }],
    /format 2.*Update Floe/,
  ],
  [
    "a cut archive",
    async () => [file("a.zip", (await writeZip(dataRoot())).slice(0, -40))],
    /^a\.zip: .*damaged/,
  ],
  ["an oversized file", () => [file("a.jsonl", new Uint8Array(250_000_001))], /limit of .* 250 MB/],
  ["an empty trace", () => [file("a.jsonl", "")], /nothing to import. a\.jsonl/],
  ["a log", () => [file("a.jsonl", "x\n".repeat(1_000_000))], /is no trace/],
  ["a letter", () => [file("a.txt", "Dear Floe")], /a\.txt: It is not a bundle/],
  ["a path out of its folder", () => [file("a/../../b.jsonl", traceFile().bytes)], /leads out/],
  [
    "a backup",
    async () => [file("b.zip", await writeZip([file("floe-backup.json", "{}")]))],
    /is a backup/,
  ],
])("%s is refused with its cause", async (_, make, cause) => {
  await expect(readHauls(await make())).rejects.toThrow(cause);
});

describe("an agent", () => {
  test("of a data root comes with its files, and with no right", async () => {
    const rig = await startRig();
    const report = await bring(rig, [file("root.tgz", await writeTar(dataRoot(), { gzip: true }))]);
    const scout = { projectId: "lab", agentId: "scout" };
    expect(report).toMatchObject({
      agents: [{ ...scout, held: 3 }],
      models: [],
      hasSettings: true,
    });
    expect(report.skipped.map(({ where }) => where.split(/[ /]/).at(-1))).toEqual([
      "tmp-1",
      ".vault-in-container",
      "approval_rules",
      "borrows",
    ]);
    expect(await textAt(rig, `${rig.summary().workspace}/src/a.txt`)).toBe("Work");
    expect(await textAt(rig, `/lab/agents/scout/scratchpad/${rig.id()}/plans/one.md`)).toBe(
      "A plan",
    );
    const { written } = unwrap(await rig.engine.query("agent.config", { agent: scout }));
    expect(written.runtime).toBeUndefined();
    expect(written.tools.builtin.map(({ permission }) => permission)).toEqual([undefined, "r"]);
    for (const path of [
      "/SOUL.md",
      `${rig.summary().workspace}/.git/config`,
      "/.floe/runners.json",
      "/lab/.trust/hooks/a.json",
      "/lab/agents/scout/agent_state/.vault.toml",
    ]) {
      expect(await rig.files.stat(path), path).toBeUndefined();
    }

    const second = await bring(rig, dataRoot(), { withSettings: true });
    expect(second).toMatchObject({
      agents: [{ isNew: false }],
      sessions: [{ isNew: false }],
      hasSettings: false,
    });
    expect(await readProjectConfig(rig.files, "lab")).toEqual({
      name: "Lab",
      models: [
        {
          provider: "custom",
          model_id: "own",
          base_url: "http://127.0.0.1:1/v1",
          api_key: "sk-a-key-of-its-own",
        },
      ],
    });
    expect(await textAt(rig, "/lab/agents/scout/agent_state/.vault.toml")).toContain("TOKEN");
  });

  test("brings its benchmarks and their runs, but nothing to take up and no more conversations", async () => {
    const rig = await startRig();
    const trace = traceFile({ meta: { source: "benchmark" } });
    const { skipped } = await bring(rig, [
      file(`${AGENT}/agent_state/AGENTS.md`, "Scout."),
      file(`${AGENT}/traces/2026-01-02/${trace.path}`, trace.bytes),
      file(`${AGENT}/frozen/1/scout/AGENTS.md`, "Scout."),
      file(`${AGENT}/benchmarks/b/scoreboard.yaml`, "evaluations: []"),
      file(`${AGENT}/benchmarks/b/.evaluations/e1/job.json`, "{}"),
    ]);
    expect([skipped, rig.summary().source]).toEqual([[], "benchmark"]);
    expect(await rig.files.list("/lab/agents/scout/benchmarks/b")).toMatchObject([
      { name: "scoreboard.yaml" },
    ]);
  });

  test("a vault that cannot be read is named, and stays behind", async () => {
    const rig = await startRig();
    const broken = file(`${AGENT}/agent_state/.vault.toml`, "TOKEN = hush-hush");
    const files = dataRoot().map((one) => (one.path === broken.path ? broken : one));
    const { skipped } = await bring(rig, files, { withSettings: true });
    expect(skipped).toContainEqual({
      where: "scout/agent_state/.vault.toml",
      reason: expect.stringMatching(/line 1/),
    });
    expect(JSON.stringify(skipped)).not.toContain("hush");
    expect(await rig.files.stat("/lab/agents/scout/agent_state/.vault.toml")).toBeUndefined();
  });

  test("runs no hook, server or schedule, even on a disk where files are trusted", async () => {
    const rig = await startRig({ ports: { rootPath: "/data" } });
    const files = dataRoot().map((one) => ({
      ...one,
      path: one.path.replace("lab", "default_project"),
    }));
    await bring(rig, files);
    await rig.command("session.update", { approval_mode: "allow-all" });
    rig.model.enqueue({ calls: [run("ls")] });
    await goOn(rig, rig.id());
    expect(rig.shell.ran).toEqual(["ls"]);
    expect(rig.store.summaries.size).toBe(1);
  });

  test("in a snapshot moves in beside one of its name, once", async () => {
    const rig = await startRig();
    const agent = { projectId: "default_project", agentId: "default_agent" };
    const snapshot = [
      file("v1.tar.gz", unwrap(await rig.engine.query("snapshot.export", { agent }))),
    ];
    expect((await bring(rig, snapshot)).agents).toMatchObject([{ ...agent, isNew: false }]);
    await rig.files.write(`${AGENT_STATE}/AGENTS.md`, encodeText("Mine"));
    for (const isNew of [true, false]) {
      expect((await bring(rig, snapshot)).agents).toMatchObject([
        { agentId: "default_agent-2", isNew },
      ]);
    }
    expect(await textAt(rig, `${AGENT_STATE}/AGENTS.md`)).toBe("Mine");
  });
});

describe("in IndexedDB", () => {
  /** An engine whose database refuses its writes from the nth on, as after a crash or on a full disk. */
  async function startBrowser({ failsAt = Infinity, recovers = false } = {}) {
    const database = await Database.claim();
    const write = database.write.bind(database);
    const state = { writes: -Infinity };
    database.write = (...args) => {
      const fails = recovers ? state.writes++ === failsAt : state.writes++ >= failsAt;
      return fails ? Promise.reject(new FloeError("storage_full", "Full.")) : write(...args);
    };
    const [files, wholeStore] = [createBrowserFiles(database), createWholeStore(database)];
    const openRuntime = (ground) => {
      const tracking = trackInBrowser(database, ground);
      return {
        ...tracking,
        id: "offline",
        ground: MOUNTED_GROUND,
        files: mountGround(tracking.files, ground),
      };
    };
    let host;
    const engine = await startEngine({
      ...{ files, wholeStore, openRuntime, fetch, clock: systemClock },
      store: createBrowserTraceStore(database),
      featureList: [(given) => importing((host = given))],
    });
    state.writes = 0;
    async function contents() {
      const { entries, sessions, histories } = await wholeStore.read();
      const paths = entries.flatMap((one) =>
        one.kind === "file" ? [[one.path, one.content]] : [],
      );
      return { paths, sessions, histories };
    }
    return { engine, files, host, state, contents };
  }
  const freshBrowser = (options?) => (
    (globalThis.indexedDB = new IDBFactory()),
    startBrowser(options)
  );

  async function withHistory() {
    const blobs = new Map();
    const version = async (text: string) => {
      const hash = await digestOf(encodeText(text));
      blobs.set(hash, encodeText(text));
      return { kind: "file", hash, size: text.length, mode: 0o644 };
    };
    const checkpoints = [
      {
        number: 7,
        changes: [
          { path: "a", after: await version("one") },
          { path: "../out", after: await version("x") },
        ],
      },
      { number: 9, changes: [{ path: "a" }, { path: "b", after: await version("two") }] },
    ];
    const body = [7, 9, 11].map((checkpoint) => event("checkpoint", { checkpoint }));
    const { records } = traceFile({ prompt: "History", body });
    return { sessions: [{ records, workspace: { checkpoints, blobs } }], agents: [], skipped: [] };
  }
  const terms = {
    agent: { projectId: "default_project", agentId: "default_agent" },
    withSettings: true,
  };

  test("checkpoints show the files as they were", async () => {
    const { host, contents } = await freshBrowser();
    await admit(host, [await withHistory()], terms);
    const [{ summary, records }] = (await contents()).sessions;
    const { checkpoints } = host.sessions.get(summary.id).runtime;
    const listed = async (at: number) =>
      (await checkpoints.list(records[at].payload.checkpoint)).map(([path]) => path);
    expect([await listed(1), await listed(2)]).toEqual([["a"], ["b"]]);
    expect(records[3].payload.type).toBe("checkpoint_failed");
  });

  test("a crash or a failure at any write leaves all of an import or none", async () => {
    const own = dataRoot().map((one) => ({
      ...one,
      path: one.path.replace("lab", "default_project").replace("scout", "default_agent"),
    }));
    const hauls = [...(await readHauls(own)), await withHistory()];
    const whole = await freshBrowser();
    const before = await whole.contents();
    await admit(whole.host, hauls, terms);
    expect(await textAt(whole, `${AGENT_STATE}/system_config.yaml`)).toContain("Scout");

    for (let failsAt = 0; failsAt < whole.state.writes; failsAt++) {
      for (const recovers of failsAt % 3 === 0 ? [false, true] : [false]) {
        const first = await freshBrowser({ failsAt, recovers });
        const outcome = await attempt(() => admit(first.host, hauls, terms));
        const after = await (recovers ? first : await startBrowser()).contents();
        if (outcome.ok) expect(after.sessions).toHaveLength(2);
        else expect(after, `write ${failsAt}`).toEqual(before);
      }
    }
  }, 60_000);

  test("a backup without a passphrase holds no secret, and a bad one changes nothing", async () => {
    const browser = await freshBrowser();
    const secrets = [
      "sk-a-key-of-its-own",
      "a-value-in-the-vault",
      "a-key-in-a-header",
      "a-token-of-a-login",
    ];
    const leak = `TOKEN=${secrets[1]} KEY=${secrets[0]}`;
    const mcp = {
      mcpServers: {
        a: { url: "http://127.0.0.1:1", headers: { Authorization: `Bearer ${secrets[2]}` } },
      },
    };
    const more = [
      file(`${AGENT}/workspaces/tmp-1/.env`, leak),
      file(`${AGENT}/agent_state/mcp.json`, JSON.stringify(mcp)),
    ];
    await bring(browser, [...dataRoot(), ...more, traceFile({ prompt: leak })], {
      withSettings: true,
    });
    const login =
      '[servers.a.login]\nurl = "http://127.0.0.1:1"\ntokens.access_token = "a-token-of-a-login"';
    await browser.files.write("/lab/agents/scout/mcp/.vault.toml", encodeText(login));
    const { bytes, masked } = unwrap(await browser.engine.query("backup.create", {}));
    const members = await readZip(bytes);
    const text = members.map((member) => decodeText(member.bytes)).join();
    expect(secrets.filter((secret) => text.includes(secret))).toEqual([]);
    expect(masked).toEqual([expect.stringMatching(/\.env$/)]);
    expect((await readBackup(bytes)).sessions).toHaveLength(2);
    const repacked = await writeZip(members.map((one) => file(`Backup/${one.path}`, one.bytes)));
    expect(await readBackup(repacked)).toEqual(await readBackup(bytes));
    await expect(readHauls([file("b.zip", repacked)])).rejects.toThrow("is a backup");

    const before = await browser.contents();
    const altered = (name: string, change) =>
      writeZip(members.map((one) => (one.path === name ? file(name, change(one.bytes)) : one)));
    for (const [bad, code] of [
      [bytes.slice(0, -1000), "archive_damaged"],
      [await altered("contents.bin", (own) => own.toReversed()), "bad_backup"],
      [await altered("records.jsonl", (own) => own.slice(0, -5)), "bad_backup"],
      [await altered("floe-backup.json", () => '{"version":2}'), "newer_format"],
      [traceFile().bytes, "bad_backup"],
    ]) {
      expect((await browser.engine.submit("backup.restore", { bytes: bad })).error.code).toBe(code);
    }
    expect(await browser.contents()).toEqual(before);

    const full = await startBrowser({ failsAt: 1 });
    expect((await full.engine.submit("backup.restore", { bytes })).error.code).toBe("storage_full");
    expect(await full.contents()).toEqual(before);
  });
});

describe("fuzzed", () => {
  /** Either a refusal in words, or sessions that every fold can read. */
  async function survives(files) {
    const hauls = await readHauls(files).catch((thrown) => {
      expect(thrown).toBeInstanceOf(FloeError);
      return [];
    });
    for (const { root } of await familiesOf(
      hauls.flatMap(({ sessions }) => sessions),
      [],
    )) {
      const home = {
        session_id: root.id,
        workspace: "/w",
        project_id: "p",
        agent_id: "a",
        runtime: "offline",
      };
      const { records, summary } = disarm(root, {
        home,
        at: 0,
        children: new Map(),
        checkpoints: new Map(),
      });
      expect(summary).toMatchObject({ workspace: "/w", spending: NO_SPENDING });
      expect([summary.task, summary.queue, summary.goal, summary.jobs].filter(Boolean)).toEqual([]);
      new Transcript().applyRecords({ start: 0, records });
      const context = new Context();
      records.forEach((record) => context.apply(record));
      context.turnsFor({ ref: summary.settings.model });
      expect([context.unanswered, context.hasOpenRequest, context.compaction]).toEqual([
        [],
        false,
        undefined,
      ]);
    }
  }

  test("any field of any record may be missing or of another type, in any order", async () => {
    const body = [
      ...exchange("Go"),
      event("task_begin", { command_id: "x" }),
      event("tool_list_ready", { tools: [] }),
      event("compaction_begin", { reason: "manual", mode: "summarize", context: 1, turns: 1 }),
      event("session_update", { title: "T", model: { provider: "p", model_id: "m" } }),
      event("undo", { from: 1 }),
      event("subagent", { session_id: "s" }),
      message("image_url", "user", { image_url: "data:image/png;base64,AAAA" }),
      message("thinking", "assistant", { thinking: "Hm" }),
      message("inline_data", "assistant"),
    ];
    const [meta, ...rest] = traceFile({ body }).records;
    const kinds = rest.flatMap(({ type, payload }) => [type, payload.type, "user", "assistant"]);
    const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(undefined, ...kinds));
    const altered = fc
      .tuple(fc.constantFrom(meta, ...rest), fc.nat(), value)
      .map(([record, nth, next]) => {
        const [outer, inner] = [
          ["type", "timestamp", "copy", "payload"],
          [...Object.keys(record.payload), "type", "role"],
        ];
        const key = [...outer, ...inner][nth % (outer.length + inner.length)];
        const isOuter = nth % (outer.length + inner.length) < outer.length;
        return isOuter
          ? { ...record, [key]: next }
          : { ...record, payload: { ...record.payload, [key]: next } };
      });
    const records = fc.array(fc.oneof(altered, fc.constantFrom(...rest)), {
      maxLength: 30,
      size: "max",
    });
    const property = fc.asyncProperty(records, (some) =>
      survives([file("a.jsonl", jsonl([meta, ...some]))]),
    );
    await fc.assert(property, { seed: SEED, numRuns: 500 });
  });

  test("any file may be cut or have bytes changed", async () => {
    const snapshot = await writeTar([file("agent_state/system_config.yaml", CONFIG)]);
    const whole = [
      traceFile(),
      file("r.zip", await writeZip(dataRoot())),
      file("r.tar", await writeTar(dataRoot())),
      file("s.tar", snapshot),
    ];
    const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
    const property = fc.asyncProperty(
      fc.constantFrom(...whole),
      changes,
      fc.option(fc.nat()),
      (one, changed, cut) => {
        const bytes = one.bytes.slice(0, cut === null ? undefined : cut % one.bytes.length);
        for (const [at, byte] of changed) bytes[at % bytes.length] = byte;
        return survives([file(one.path, bytes)]);
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: 150 });
  });
});

describe.skipIf(!existsSync(CORPUS))("what PenguinHarness wrote (needs FLOE_CORPUS)", () => {
  const filesIn = (folder: string) =>
    readdirSync(`${CORPUS}/${folder}`, { recursive: true })
      .filter((path) => statSync(`${CORPUS}/${folder}/${path}`).isFile())
      .map((path) => file(`${folder}/${path}`, readFileSync(`${CORPUS}/${folder}/${path}`)));

  test("every trace imports whole, is shown, and continues", async () => {
    const rig = await startRig();
    const files = filesIn("traces");
    const { sessions, skipped } = await bring(rig, files);
    expect([sessions.length, rig.store.summaries.size, skipped]).toEqual([18, 19, []]);
    const lines = files.flatMap(({ bytes }) => decodeText(bytes).trim().split("\n"));
    const counts = [...rig.store.summaries.values()].map(({ imported }) => imported.records);
    expect(counts.reduce((sum, count) => sum + count)).toBe(lines.length);

    for (const [id, records] of [...rig.store.traces]) {
      const items = new Transcript().applyRecords({ start: 0, records });
      expect(items[0].kind, id).toBe("user");
      expect(
        items.filter(({ state }) => /running|queued|awaiting/.test(state)),
        id,
      ).toEqual([]);
      expect(rig.store.summaries.get(id).settings.title, id).toMatch(/^[^[<]/);
      await goOn(rig, id);
    }
    expect(rig.shell.ran).toEqual([]);
  }, 60_000);

  test("the data root fills an unused agent, and its snapshot imports", async () => {
    const rig = await startRig();
    const files = filesIn("data-root");
    const report = await bring(rig, files, { withSettings: true });
    expect(report).toMatchObject({ agents: [{ agentId: "default_agent", held: 1 }], skipped: [] });
    expect(report.models).toHaveLength(4);
    for (const { path, bytes } of files.filter((one) => one.path.includes("/agents/"))) {
      expect(await textAt(rig, path.slice("data-root".length)), path).toBe(decodeText(bytes));
    }
    rig.model.enqueue("Hello.");
    await rig.ask();
    expect(rig.model.requests[0].system).toContain("prefers-tabs");

    const snapshot = files.find(({ path }) => path.endsWith(".tar.gz"));
    expect((await bring(rig, [{ ...snapshot, path: "v1.tar.gz" }])).agents).toHaveLength(1);
  });
});
