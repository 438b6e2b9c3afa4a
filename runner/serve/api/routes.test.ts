import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { ROUTES } from "./routes/index.ts";
import { AGENT, base64, PROJECT, saying, startApiRig, until } from "./testing/rig.ts";

/** The other test files are about these. */
const TRIED_ELSEWHERE =
  /log|password|Me$|File|Preview|steer|Approval|abort|compact|Goal|fork|Messages|streamSession|deleteSession/i;

function fill(root: string) {
  const files = {
    "agent_state/memory/user/tabs.md": "---\nname: Tabs\ndescription: d\n---\nUse tabs.",
    "agent_state/schedule/broken.toml": "prompt = 1",
    "benchmarks/sums/benchmark_config.toml": 'title = "Sums"',
  };
  for (const [name, text] of Object.entries(files)) {
    const path = `${root}/default_project/agents/default_agent/${name}`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

test("every route is described, and answers as described", async () => {
  const rig = await startApiRig({
    script: () => ({ text: "Hi", usage: { input: 1000, output: 10 } }),
    fill,
  });
  const { ask, succeed, description } = rig;
  const described = Object.values(description.paths).flatMap((path) => Object.values(path));
  expect(described.map(({ operationId }) => operationId).sort()).toEqual(
    ROUTES.map(({ name }) => name).sort(),
  );
  const manual = readFileSync("docs/server.md", "utf8");
  for (const { path } of ROUTES) {
    expect(manual).toContain(
      path.replace(
        /^\/api\/(sessions\/:sessionId|projects\/:projectId(\/agents\/:agentId)?)|{.*}/g,
        "",
      ),
    );
  }
  await succeed("GET /api/openapi.json");
  expect((await succeed("GET /api/version")).version).toMatch(/^\d/);
  const events = await rig.follow("/api/events");
  await events.next("hello");

  const other = "/api/projects/other";
  expect((await ask("POST /api/projects", { projectId: "other" })).status).toBe(201);
  expect((await ask("POST /api/projects", { projectId: "other", name: "B" })).status).toBe(409);
  await succeed(`PATCH ${other}`, { name: "Second" });
  expect((await succeed("GET /api/projects")).projects[1]).toMatchObject({ name: "Second" });
  const { agent } = await succeed(`POST ${other}/agents`, { agentId: "ada", description: "Adds" });
  expect(agent).toMatchObject({ name: "ada", description: "Adds" });
  const ada = `${other}/agents/ada`;
  expect((await ask(`POST ${ada}/sessions`)).refusal).toBe("400 model_missing");

  const ref = { provider: "custom", modelId: "n" };
  const entry = { ...ref, baseUrl: rig.model.baseUrl(), apiKey: "sk-a-long-secret-key" };
  await succeed(`PUT ${other}/models`, { models: [{ ...entry, modelId: "old" }, entry] });
  const replaced = await ask(`PUT ${other}/models`, { models: [ref], defaultModel: ref });
  expect(replaced.json.models).toMatchObject([
    { credential: { baseUrl: entry.baseUrl, apiKeyMasked: expect.any(String) } },
  ]);
  expect((await ask(`GET ${other}/models`)).text).not.toContain(entry.apiKey);
  expect((await succeed(`POST ${other}/models/test`, ref)).ok).toBe(true);

  const { bytes } = await ask(`GET ${ada}/export`);
  await succeed(`PUT ${ada}/config`, { agentsMd: "Add.", config: { model: { maxTokens: 99 } } });
  expect(await succeed(`GET ${ada}/config`)).toMatchObject({
    agentsMd: "Add.",
    config: { model: { maxTokens: 99 } },
  });
  expect((await ask(`PUT ${ada}/config`, { config: { compaction: { mode: "x" } } })).status).toBe(
    400,
  );
  await succeed(`POST ${ada}/import`, { dataBase64: base64(bytes) });
  expect((await succeed(`GET ${ada}/config`)).agentsMd).not.toBe("Add.");
  expect((await ask(`POST ${ada}/import`, { dataBase64: base64("junk") })).status).toBe(400);
  await succeed(`PUT ${ada}/vault`, {
    entries: [
      { key: "A", value: "1" },
      { key: "B", value: "2" },
    ],
  });
  await succeed(`PUT ${ada}/vault`, { entries: [{ key: "B" }] });
  expect((await succeed(`GET ${ada}/vault`)).entries).toMatchObject([{ key: "B" }]);
  const [{ name }] = (await succeed("GET /api/skills")).skills;
  expect((await succeed(`POST ${ada}/skills`, { names: [name] })).skills).toMatchObject([{ name }]);
  await succeed(`DELETE ${ada}/skills/${name}`);
  expect((await succeed(`GET ${ada}/skills`)).skills).toEqual([]);
  expect((await succeed(`POST ${ada}/sessions`)).session).toMatchObject({
    ...ref,
    approvalMode: "allow-all",
  });
  await succeed(`DELETE ${ada}`);
  expect((await succeed(`GET ${other}/agents`)).agents).toHaveLength(1);
  await succeed(`DELETE ${other}`);

  const notes = `${AGENT}/memory/scopes/user/files`;
  expect((await succeed(`GET ${AGENT}/memory`)).scopes).toMatchObject([{ fileCount: 1 }]);
  expect((await succeed(`GET ${notes}/tabs.md`)).content).toContain("Use tabs.");
  await succeed(`DELETE ${notes}/tabs.md`);
  expect((await succeed(`GET ${notes}`)).files).toEqual([]);
  expect((await succeed(`GET ${AGENT}/benchmarks`)).benchmarks).toMatchObject([{ title: "Sums" }]);

  for (const choices of [
    { modelId: "absent" },
    { workspace: "here" },
    { workspace: `${rig.root}/no` },
  ]) {
    expect((await ask(`POST ${AGENT}/sessions`, choices)).status).toBe(400);
  }
  const { path, sessionId, idle, tracePath } = await rig.newSession();
  expect((await events.next("session_created", 2)).sessionId).toBe(sessionId);
  await succeed(`PATCH ${path}`, { title: "Named", archived: true });
  await succeed(`POST ${path}/tasks`, saying("Hello"));
  await idle();
  expect(await succeed(`POST ${path}/retry-now`)).toEqual({ skipped: false });
  expect((await succeed(`GET ${AGENT}/sessions`)).sessions).toMatchObject([{ title: "Named" }]);
  const usage = await succeed(`GET ${PROJECT}/usage?groupBy=model&agentId=default_agent`);
  expect(usage.groups).toMatchObject([{ key: "m", total: 1010, requests: 1, cost: 0.011 }]);
  expect((await succeed(`GET ${PROJECT}/usage?to=2020-01-01`)).groups).toEqual([]);
  expect((await ask(`GET ${PROJECT}/usage?from=yesterday`)).status).toBe(400);

  const { files } = await succeed(`GET ${path}/traces`);
  expect((await succeed(`GET ${AGENT}/traces`)).dates[0].sessions).toEqual([{ sessionId, files }]);
  const page = await succeed(`GET ${path}/traces/1?limit=1`);
  expect(page.events).toMatchObject([{ type: "session_meta" }]);
  expect(await succeed(`GET ${AGENT}/traces/${sessionId}/1?limit=1`)).toEqual(page);
  expect((await ask(`GET ${AGENT}/traces/${sessionId}/1/download`)).text).toBe(
    readFileSync(tracePath, "utf8"),
  );

  const daily = { prompt: "Look", enabled: true, startAt: "2099-01-01T09:00:00+01:00", sessionId };
  const schedule = `${AGENT}/schedules/daily`;
  await succeed(`POST ${AGENT}/schedules`, { ...daily, name: "daily" });
  expect((await ask(`POST ${AGENT}/schedules`, { ...daily, name: "daily" })).status).toBe(409);
  expect((await ask(`PUT ${schedule}`, { ...daily, period: "1m" })).refusal).toBe("400 bad_period");
  await succeed(`PUT ${schedule}`, { ...daily, period: "1d" });
  expect((await succeed(`GET ${schedule}`)).nextFireAt).toBe("2099-01-01T08:00:00.000Z");
  await rig.server().client.submit("schedule.run", { agentId: "default_agent", name: "daily" });
  expect(await events.next("schedule_fired")).toMatchObject({ name: "daily", sessionId });
  await succeed(`DELETE ${schedule}`);
  expect(await succeed(`GET ${AGENT}/schedules`)).toMatchObject({
    schedules: [],
    invalidFiles: [{ name: "broken" }],
  });

  const untried = ROUTES.filter(
    (one) => !rig.tried.has(one.name) && !TRIED_ELSEWHERE.test(one.name),
  );
  expect(untried.map((one) => one.name)).toEqual([]);
});

test("a data root of PenguinHarness is served", async (context) => {
  const source = `${process.env.FLOE_CORPUS}/penguin`;
  context.skip(!existsSync(source), "FLOE_CORPUS is not set");
  const { ask, succeed, follow } = await startApiRig({
    script: ["Going on."],
    fill(root) {
      cpSync(`${source}/data-root`, root, { recursive: true });
      const day = `${root}/default_project/agents/default_agent/traces/2026-12-25`;
      execFileSync("chmod", ["-R", "u+w", root]);
      cpSync(`${source}/traces/compaction`, day, { recursive: true });
      execFileSync("chmod", ["-R", "u+w", root]);
    },
  });
  for (const part of ["config", "vault", "memory", "traces"]) await succeed(`GET ${AGENT}/${part}`);
  expect((await succeed(`GET ${AGENT}/schedules`)).schedules[0].name).toBe("daily-check");
  expect((await succeed(`GET ${AGENT}/benchmarks`)).benchmarks[0].evaluations).not.toEqual([]);
  const { sessions } = await succeed(`GET ${AGENT}/sessions`);
  const path = `/api/sessions/${sessions.find(({ sessionId }) => sessionId.endsWith("df6ce6a3")).sessionId}`;
  const { messages } = await succeed(`GET ${path}/messages`);
  expect(messages.filter(({ type }) => type === "session_meta")).toHaveLength(2);
  expect((await ask(`POST ${path}/tasks`, saying("Go on"))).text).toContain(
    "floe config model add",
  );
  expect((await succeed(`GET ${path}/traces/2`)).events.at(-1)).toEqual(messages.at(-1));

  await succeed(`PATCH ${path}`, { provider: "custom", modelId: "m" });
  const stream = await follow(`${path}/stream`);
  await succeed(`POST ${path}/tasks`, saying("Go on"));
  expect((await until(() => stream.payloads("task_end")[0])).outcome).toBe("completed");
});

test("half of a model's name will do where it fits only one", async () => {
  const { ask, succeed, newSession, model } = await startApiRig();
  const named = (provider, modelId) => ({ provider, modelId, baseUrl: model.baseUrl() });
  const models = [named("custom", "m"), named("custom", "n"), named("other", "m")];
  await succeed(`PUT ${PROJECT}/models`, { models });

  const session = await newSession({ modelId: "n" });
  expect(session).toMatchObject({ provider: "custom", modelId: "n" });
  const changed = await succeed(`PATCH ${session.path}`, { provider: "other" });
  expect(changed.session).toMatchObject({ provider: "other", modelId: "m" });
  const schedule = { name: "s", prompt: "Go", enabled: false, startAt: "2030-01-01T00:00:00Z" };
  const saved = await succeed(`POST ${AGENT}/schedules`, { ...schedule, modelId: "n" });
  expect(saved).toMatchObject({ provider: "custom", modelId: "n" });

  expect((await ask(`POST ${AGENT}/sessions`, { modelId: "m" })).json.error).toEqual({
    code: "bad_request",
    message: "Name both the provider and the model: custom/m, other/m.",
  });
  const absent = await ask(`POST ${AGENT}/sessions`, { provider: "absent" });
  expect(absent.refusal).toBe("400 model_missing");
});
