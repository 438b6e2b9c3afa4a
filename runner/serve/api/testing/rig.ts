// The API on a real engine, disk and socket. Every answer is checked against its own description.
import { mkdirSync, writeFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { Validator } from "@cfworker/json-schema";
import { expect, onTestFinished, vi } from "vitest";
import { type ModelServerOptions, startModelServer } from "../../../../e2e/model/server.ts";
import { shareRoot } from "../../../node/resident/share.ts";
import { temporaryFolder } from "../../../node/testing/folder.ts";
import { type ApiOptions, startApi } from "../server.ts";

export const PASSWORD = "correct horse";
export const PROJECT = "/api/projects/default_project";
export const AGENT = `${PROJECT}/agents/default_agent`;

export const until = <T>(check: () => T) => vi.waitUntil(check, { timeout: 30_000, interval: 5 });
export const saying = (text: string) => ({ input: [{ type: "text", text }] });
export const base64 = (content: string | Uint8Array) => Buffer.from(content).toString("base64");
export const running = (cmd: string) => ({ name: "exec_command", args: { cmd } });

/** Time stands still until `advance`. */
export function createClock() {
  let now = Date.now();
  const sleepers = new Map<() => void, number>();
  return {
    now: () => now,
    sleep: (ms: number, signal?: AbortSignal) =>
      new Promise<void>((resolve) => {
        const wake = () => (sleepers.delete(wake), resolve());
        sleepers.set(wake, now + ms);
        if (signal?.aborted) wake();
        signal?.addEventListener("abort", wake);
      }),
    advance(ms: number) {
      now += ms;
      for (const [wake, at] of sleepers) if (at <= now) wake();
    },
  };
}

export async function startApiRig(
  options: ModelServerOptions & {
    api?: Partial<ApiOptions>;
    isFirstStart?: true;
    fill?(root: string): void;
  } = {},
) {
  const root = temporaryFolder();
  const model = await startModelServer(options);
  options.fill?.(root);
  mkdirSync(`${root}/default_project`, { recursive: true });
  writeFileSync(
    `${root}/default_project/.project_config.toml`,
    `[[models]]\nprovider = "custom"\nmodel_id = "m"\nbase_url = "${model.baseUrl()}"
    pricing = { unit = "usd_per_mtok", cache_read = 1, cache_write = 10, output = 100 }`,
  );
  const clock = createClock();
  const password = options.isFirstStart ? undefined : PASSWORD;

  async function start(more: Partial<ApiOptions> = {}) {
    const shared = await shareRoot(root);
    const { client } = shared;
    const given = { password, hashCost: { N: 16 }, ...options.api, ...more };
    const api = await startApi({ client, root, clock, host: "127.0.0.1", port: 0, ...given });
    return { ...api, client, close: () => api.close().then(shared.close) };
  }
  let server = await start();
  onTestFinished(async () => {
    await server.close();
    await model.close();
  });

  let token = "";
  const description = await (await fetch(`${server.url}/api/openapi.json`)).json();
  const { components } = description;
  /** The operations that have succeeded. */
  const tried = new Set<string>();

  function expectToFit(value: unknown, schema: object) {
    const whole = structuredClone({ ...schema, components: { schemas: components.schemas } });
    expect(new Validator(whole, "2020-12").validate(value).errors).toEqual([]);
  }

  /** Unlike fetch, it sends the path and the Host as they are given. */
  function open(line: string, body?: unknown, headers = {}): Promise<IncomingMessage> {
    const [method, path] = line.split(" ");
    const usual = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const all = Object.entries({ ...usual, ...headers }).filter(([, value]) => value);
    return new Promise((resolve, reject) => {
      request(server.url, { method, path, headers: Object.fromEntries(all), agent: false }, resolve)
        .on("error", reject)
        .end(typeof body === "string" ? body : JSON.stringify(body));
    });
  }

  function describedReply(line: string, status: number) {
    if (status >= 400) return components.responses.Error;
    const [method, path] = line.replace(/\/?(\?.*)?$/, "").split(" ");
    const fits = (template: string) =>
      new RegExp(`^${template.replace("{path}", ".+").replace(/{\w+}/g, "[^/]+")}$`).test(path);
    const operation =
      description.paths[Object.keys(description.paths).find(fits)][method.toLowerCase()];
    tried.add(operation.operationId);
    expect(operation.responses, line).toHaveProperty(String(status));
    return operation.responses[status];
  }

  async function ask(line: string, body?: unknown, headers = {}) {
    const response = await open(line, body, headers);
    const bytes = await buffer(response);
    const schema = describedReply(line, response.statusCode).content?.["application/json"]?.schema;
    const json = schema && JSON.parse(bytes.toString());
    if (schema) expectToFit(json, schema);
    const status = response.statusCode;
    const refusal = status >= 400 ? `${status} ${json.error.code}` : undefined;
    return { status, refusal, headers: response.headers, json, bytes, text: bytes.toString() };
  }

  async function succeed(line: string, body?: unknown) {
    const { refusal, text, json } = await ask(line, body);
    expect(refusal, text).toBeUndefined();
    return json;
  }

  async function follow(path: string, lastEventId?: string) {
    const response = await open(`GET ${path}`, undefined, { "last-event-id": lastEventId });
    expect(describedReply(`GET ${path}`, response.statusCode).content).toHaveProperty([
      response.headers["content-type"],
    ]);
    const events = [];
    let [rest, heartbeats] = ["", 0];
    response.setEncoding("utf8").on("error", () => {});
    response.on("data", (text: string) => {
      const frames = (rest + text).split("\n\n");
      rest = frames.pop();
      for (const frame of frames) {
        const field = (name: string) => new RegExp(`^${name}: (.*)$`, "m").exec(frame)?.[1];
        if (frame.startsWith(":")) heartbeats++;
        else events.push({ id: field("id"), event: field("event"), ...JSON.parse(field("data")) });
      }
    });
    const told = (type: string) => events.filter((one) => one.event && one.type === type);
    onTestFinished(() => {
      for (const { id: _id, event, ...data } of events.filter((one) => one.event)) {
        expect(event).toBe("server_event");
        expectToFit(data, { $ref: "#/components/schemas/ServerEvent" });
      }
    });
    return {
      ...{ response, events, told, heartbeats: () => heartbeats },
      next: (type: string, nth = 1) => until(() => told(type)[nth - 1]),
      states: () => told("task_state").map(({ state }) => state),
      payloads: (type: string) =>
        events.map((one) => one.payload).filter((one) => one?.type === type),
    };
  }

  const logIn = (password = PASSWORD, headers = {}) =>
    ask("POST /api/auth/login", { userId: "admin", password }, { authorization: "", ...headers });
  token = (await logIn(server.madePassword)).json.token;

  return {
    ...{ root, model, clock, description, tried, open, ask, succeed, follow, logIn },
    server: () => server,
    async restart(more?: Partial<ApiOptions>) {
      await server.close();
      server = await start(more);
    },
    async newSession(choices = {}) {
      const { session } = await succeed(`POST ${AGENT}/sessions`, choices);
      const path = `/api/sessions/${session.sessionId}`;
      const idle = () =>
        until(async () => (await succeed(`GET ${path}`)).session.status === "idle");
      return { ...session, path, idle };
    },
  };
}
