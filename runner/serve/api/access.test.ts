import { readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { expect, test } from "vitest";
import { ROUTES } from "./routes/index.ts";
import { PASSWORD, startApiRig, until } from "./testing/rig.ts";

const DAY = 86_400_000;
const bearing = (token: string) => ({ authorization: `Bearer ${token}` });

test("a made password is stored hashed, and logins last until they are ended", async () => {
  const { root, ask, logIn, server, restart, follow, clock } = await startApiRig({
    isFirstStart: true,
  });
  const { madePassword } = server();
  const { headers, json } = await logIn(madePassword);
  expect(headers["set-cookie"][0]).toMatch(/HttpOnly; SameSite=Lax$/);
  const cookie = { authorization: "", cookie: headers["set-cookie"][0].split(";")[0] };
  const file = `${root}/.floe/server/account.json`;
  expect(readFileSync(file, "utf8")).not.toMatch(new RegExp(`${madePassword}|${json.token}`));
  expect(statSync(file).mode & 0o777).toBe(0o600);

  await restart();
  expect(server().madePassword).toBeUndefined();
  clock.advance(6 * DAY);
  expect((await ask("GET /api/me", undefined, cookie)).headers).toHaveProperty("set-cookie");
  const stream = await follow("/api/events");
  const change = { oldPassword: madePassword, newPassword: "another one" };
  expect((await ask("PUT /api/me/password", change, cookie)).status).toBe(204);
  expect((await ask("GET /api/me")).refusal).toBe("401 unauthorized");
  await until(() => (clock.advance(20_000), stream.response.complete));

  clock.advance(6 * DAY);
  expect((await ask("GET /api/me", undefined, cookie)).json.user.passwordIsInitial).toBe(false);
  expect((await ask("POST /api/auth/logout", undefined, cookie)).status).toBe(204);
  expect((await ask("GET /api/me", undefined, cookie)).status).toBe(401);

  const { token } = (await logIn("another one")).json;
  clock.advance(7 * DAY);
  expect((await ask("GET /api/me", undefined, bearing(token))).status).toBe(401);
  await restart({ password: PASSWORD });
  expect((await logIn()).status).toBe(200);
});

test("guesses are slowed, however many come at once", async () => {
  const { logIn, clock } = await startApiRig();
  const answers = await Promise.all(Array.from({ length: 12 }, () => logIn("wrong")));
  expect(answers.filter(({ status }) => status === 401)).toHaveLength(5);
  expect((await logIn()).refusal).toBe("429 too_many_attempts");
  clock.advance(1000);
  expect((await logIn("wrong")).refusal).toBe("401 invalid_credentials");
  expect((await logIn()).headers["retry-after"]).toBe("2");
  clock.advance(2000);
  expect((await logIn()).status).toBe(200);
});

test("strangers and bad requests are refused", async () => {
  const publicUrl = "https://floe.example";
  const { ask, logIn, server } = await startApiRig({ api: { publicUrl } });
  const { url } = server();
  for (const { method, path, name } of ROUTES.filter(({ isOpen }) => !isOpen)) {
    const { refusal } = await ask(`${method} ${path}`, undefined, { authorization: "" });
    expect(refusal, name).toBe("401 unauthorized");
  }
  const refusalFor = async (headers) => (await ask("GET /api/me", undefined, headers)).refusal;
  for (const host of ["other.example", "127.0.0.1.other.example"]) {
    expect(await refusalFor({ host })).toBe("403 host_forbidden");
  }
  for (const origin of ["null", "https://other.example", "http://127.0.0.1:1"]) {
    expect(await refusalFor({ origin })).toBe("403 origin_forbidden");
  }
  expect(await refusalFor({ origin: url })).toBeUndefined();
  const proxied = await logIn(PASSWORD, { host: "floe.example", origin: publicUrl });
  expect(proxied.headers["set-cookie"][0]).toContain("Secure");

  const post = async (body, headers?) => (await ask("POST /api/projects", body, headers)).refusal;
  expect(await post({ name: "A" }, { "content-type": "text/plain" })).toMatch(/^415/);
  for (const body of ["{", "null", {}, { name: 1 }, { projectId: "../up" }]) {
    expect(await post(body)).toBe("400 bad_request");
  }
  expect((await ask("GET /api/nothing")).refusal).toBe("404 not_found");
  expect((await ask("GET /api/sessions/none/stream")).refusal).toBe("404 session_not_found");
  expect((await ask("GET /api/projects/..%2F/agents")).refusal).toBe("404 project_not_found");

  // Neither of these bodies ever ends.
  for (const headers of [{ "content-length": 1e9 }, { "transfer-encoding": "chunked" }]) {
    const sending = request(`${url}/api/auth/login`, { method: "POST", headers, agent: false });
    sending.on("error", () => {}).write("x".repeat(1_100_000));
    const response = await new Promise((resolve) => sending.on("response", resolve));
    expect(response.statusCode).toBe(413);
    sending.destroy();
  }
});
