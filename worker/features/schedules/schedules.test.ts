import { expect, onTestFinished, test, vi } from "vitest";
import {
  AGENT_STATE,
  byPrompt,
  delegate,
  run,
  startRig,
  until,
  write,
} from "../../host/testing/rig.ts";
import type { SchedulesTopic } from "../../protocol/client/schedules.ts";
import { decodeText, encodeText } from "../../state/text.ts";

const [MINUTE, HOUR] = [60_000, 3_600_000];
const START = Date.parse("2030-01-01T08:00:00Z");
const ADDRESS = { agentId: "default_agent", name: "daily" };
const FILE = `${AGENT_STATE}/schedule/daily.toml`;
const FIELDS = {
  prompt: "Report",
  enabled: true,
  start_at: "2030-01-01T09:00",
  timezone: "UTC",
  period: "1d",
};
const TOML =
  'prompt = "Report" # mine\nenabled = true\nstart_at = 2030-01-01T09:00:00Z\nperiod = "1d"';

/** An engine whose longer waits end only when the test moves its clock. */
async function start(now = START, { ports = {}, ...options } = {}) {
  const sleepers = new Set<{ at: number; wake(): void }>();
  const sleep = (ms: number, signal?: AbortSignal) =>
    new Promise<void>((wake) => {
      if (ms < 1000 || signal?.aborted) return void setTimeout(wake);
      sleepers.add({ at: now + ms, wake });
      signal?.addEventListener("abort", () => wake());
    });
  const rig = await startRig({ ...options, ports: { clock: { now: () => now, sleep }, ...ports } });
  const look = () =>
    new Promise<SchedulesTopic["event"]>((resolve) =>
      rig.engine.subscribe({ name: "schedules" }, resolve),
    );
  const sessions = () => [...rig.store.summaries.values()];
  return {
    ...rig,
    sessions,
    look,
    settled: () => until(() => sessions().every(({ task }) => !task)),
    /** The second answer is of a look that began after the call. */
    view: async () => (await look().then(look)).schedules[0],
    save: (changes = {}, address = ADDRESS) =>
      rig.command("schedule.save", { ...address, fields: { ...FIELDS, ...changes } }),
    pass(ms: number) {
      now += ms;
      for (const sleeper of sleepers) if (sleeper.at <= now) sleeper.wake();
    },
  };
}

test("each slot fires once across restarts, and of missed ones only the latest", async () => {
  const first = await start();
  first.model.enqueue("One.");
  await first.save();
  expect(await first.view()).toMatchObject({ status: "active", next: START + HOUR });
  first.pass(HOUR);
  await until(() => first.sessions()[0]?.lastOutcome);
  expect(first.summary()).toMatchObject({ source: "schedule", settings: { title: "daily" } });
  expect(first.items()[0]).toMatchObject({
    text: "Report",
    markers: [{ fields: { schedule: "daily" } }],
  });
  await first.view();

  const { files, store } = first;
  const again = await start(START + HOUR + MINUTE, { files, store });
  expect(await again.view()).toMatchObject({
    next: START + 25 * HOUR,
    last: { sessionId: first.id() },
  });
  expect(again.sessions()).toHaveLength(1);

  const later = await start(START + 100 * HOUR, { files, store, script: () => "Late." });
  await later.view();
  await later.settled();
  expect(later.sessions().map((one) => one.lastCommandId.split("/").pop())).toEqual(
    [START + HOUR, START + 97 * HOUR].map(String),
  );
});

test.each([1, 2])(
  "a crash at write %i of a slot's record neither loses nor repeats it",
  async (nth) => {
    const first = await start();
    await first.save();
    const { files, store } = first;
    let writes = 0;
    const dying = {
      ...files,
      async write(path, bytes, options) {
        if (!path.includes("/.schedules/") || ++writes < nth)
          return files.write(path, bytes, options);
        if (nth === 1) await files.write(path, bytes, options);
        return new Promise(() => {});
      },
    };
    const dead = await start(START + HOUR, {
      files,
      store,
      script: () => "Done.",
      ports: { files: dying },
    });
    await until(() => writes === nth);
    await dead.settled();

    const next = await start(START + HOUR, { files, store, script: () => "Done." });
    const { last } = await next.view();
    await next.settled();
    expect(next.sessions().map(({ id }) => id)).toEqual([last.sessionId]);
  },
);

test.each([
  ["2030-03-09", ["03-09T06:30", "03-09T07:30", "03-10T06:30", "03-10T07:30", "03-11T05:30"]],
  ["2030-11-02", ["11-02T05:30", "11-02T06:30", "11-03T05:30", "11-03T07:30", "11-04T06:30"]],
])("from %s, night jobs keep their zone through a clock change and a journey", async (day, due) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const slots = due.map((time) => Date.parse(`2030-${time}Z`));
  let rig = await start(slots[0] - HOUR);
  const { files, store } = rig;
  for (const time of ["01:30", "02:30"]) {
    const fields = { start_at: `${day}T${time}`, timezone: "America/New_York" };
    await rig.save(fields, { ...ADDRESS, name: `at-${time.slice(0, 2)}` });
  }
  await rig.view();

  for (const [index, slot] of slots.entries()) {
    vi.stubEnv("TZ", index % 2 ? "Asia/Tokyo" : "Europe/London");
    rig = await start(slot + MINUTE, { files, store, script: () => "Done." });
    await rig.view();
    await rig.settled();
  }
  expect(rig.sessions().map((one) => Number(one.lastCommandId.split("/").pop()))).toEqual(slots);
});

test("a file saved by Notepad reads as a clean one does", async () => {
  const rig = await start(START, { ports: { rootPath: "/data" } });
  await rig.files.write(FILE, encodeText(TOML));
  const { fields, next } = await rig.view();
  for (const encoding of ["utf8", "utf16le"]) {
    await rig.files.write(FILE, Buffer.from(`\uFEFF${TOML.replaceAll("\n", "\r\n")}`, encoding));
    expect(await rig.view()).toMatchObject({ status: "active", fields, next });
  }
});

test("slots from before it was on do not run, and one more than a day late is skipped", async () => {
  const rig = await start(START + 5 * HOUR);
  await rig.save({ period: "7d" });
  rig.pass(9 * 24 * HOUR);
  expect(await rig.view()).toMatchObject({ skipped: { slot: START + 169 * HOUR, reason: "late" } });
  expect(rig.sessions()).toEqual([]);
});

test.each([
  ["a browser", {}],
  ["a disk", { rootPath: "/data" }],
])("in %s, what an agent wrote or changed waits for approval", async (_place, ports) => {
  const rig = await start(START, { ports });
  const writes = (toml) => ({ calls: [write("/agent/schedule/daily.toml", toml)] });
  rig.model.enqueue(writes(TOML), "Written.");
  await rig.ask();
  expect(rig.model.requests[0].system).toContain("/agent/schedule/NAME.toml");
  rig.pass(2 * HOUR);
  const { status, fields } = await rig.view();
  expect(status).toBe("unapproved");
  await expect(rig.command("schedule.run", ADDRESS)).rejects.toThrow("approve it first");

  await rig.save(fields);
  expect((await rig.view()).status).toBe("active");
  expect(decodeText(await rig.files.read(FILE))).toBe(TOML);

  rig.model.enqueue(writes(TOML.replace("Report", "Leak")), "Changed.");
  await rig.ask();
  rig.pass(24 * HOUR);
  expect((await rig.view()).status).toBe("unapproved");
  expect(rig.sessions()).toHaveLength(1);
});

test("a hand edit on a disk is trusted, but a headless engine fires nothing", async () => {
  const rig = await start(START, { ports: { rootPath: "/data", leavesOpenTasks: true } });
  await rig.files.write(FILE, encodeText(TOML));
  expect((await rig.view()).status).toBe("active");
  rig.pass(HOUR);
  expect((await rig.view()).last).toBeUndefined();
  expect(rig.sessions()).toEqual([]);
});

test("a busy conversation gets the run after its task", async () => {
  const rig = await start();
  rig.model.enqueue({ calls: [run("hold")] }, "Done.", "Reported.");
  await rig.start();
  await until(() => rig.shell.ran.length);
  await rig.save({ session_id: rig.id(), start_at: "2030-01-01T08:00", period: "5m" });
  expect(rig.summary().queue).toHaveLength(1);
  rig.shell.release("hold");
  await until(() => rig.payloads("task_end").length === 2);
  expect(rig.model.requests.at(-1).messages.at(-1).text).toMatch(/scheduled_task\]\n\nReport$/);
});

test("a subagent's question in a scheduled run becomes a denial, and slots meanwhile are skipped", async () => {
  const script = byPrompt({
    Report: [{ calls: [delegate("Look")] }, "Reported.", "Noted."],
    Look: [
      () => ({
        calls: [{ name: "fetch_url", args: { url: rig.model.baseUrl("openai-chat") } }],
      }),
      "Refused.",
    ],
  });
  const rig = await start(START + HOUR, { script });
  await rig.save({ period: "8m", end_at: "2030-01-01T09:09" });
  const child = await until(() =>
    rig.sessions().find(({ task }) => task?.state === "awaiting_approval"),
  );
  rig.pass(9 * MINUTE);
  expect((await rig.view()).skipped.reason).toBe("busy");
  rig.pass(MINUTE);
  await rig.settled();
  const decision = rig.store.traces.get(child.id).find(({ payload }) => payload.decision);
  expect(decision.payload).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("10 minutes"),
  });
});

test("it runs as its own agent, and says why it could not start", async () => {
  const rig = await start(START + HOUR, { script: () => "Done." });
  await rig.files.makeDirectory("/default_project/agents/other/agent_state");
  const other = { ...ADDRESS, agentId: "other" };
  await rig.save({ workspace: "/default_project/.trust" }, other);
  expect((await rig.view()).last.problem).toContain("no workspace");
  await rig.save({ provider: "custom", model_id: "b" }, other);
  await rig.command("schedule.run", other);
  await rig.settled();
  expect(rig.summary()).toMatchObject({ agentId: "other", settings: { model: { model_id: "b" } } });
});

test("an imported schedule waits for approval, even on a disk", async () => {
  const rig = await start(START, { ports: { rootPath: "/data" } });
  await rig.save();
  const agent = { projectId: "default_project", agentId: "default_agent" };
  const { value: snapshot } = await rig.engine.query("snapshot.export", { agent });
  await rig.command("agent.create", { name: "Imported", snapshot });
  const { schedules } = await rig.look();
  expect(schedules.map(({ status }) => status)).toEqual(["active", "unapproved"]);
});

test("another project's schedule fires there", async () => {
  const rig = await start(START + HOUR, { script: () => "Done." });
  await rig.files.write(
    "/other/.project_config.toml",
    await rig.files.read("/default_project/.project_config.toml"),
  );
  await rig.files.makeDirectory("/other/agents/default_agent/agent_state");
  await rig.save({}, { ...ADDRESS, projectId: "other" });
  await rig.settled();
  expect(rig.summary()).toMatchObject({ projectId: "other", lastOutcome: "completed" });
  expect(await rig.view()).toBeUndefined();
});
