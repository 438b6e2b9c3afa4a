import { once } from "node:events";
import { statSync } from "node:fs";
import { request } from "node:http";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { randomBytes } from "../../relay/link/bytes.ts";
import { acceptInvitation } from "../../relay/link/guest.ts";
import { readInvitation, relayAddress } from "../../relay/link/invitation.ts";
import { dialFromNode as dial } from "../../relay/server/dial.ts";
import { setUpMachine, until } from "./machine.ts";

const QR_CODE = /[▀▄█ ]{30}/;
/** Any free port, so that no Floe that happens to be running is used. */
const OWN_SERVER = { env: { PORT: "0" } };

const printed = ({ seen }, pattern: RegExp, nth = 1): Promise<string> =>
  until(() => seen.stdout.match(new RegExp(pattern, "g"))?.[nth - 1]);
const linkOf = (runner, nth?: number) => printed(runner, /http\S+#\S+(?=\n[^]*?Ctrl\+C)/, nth);
const addressOf = (server) => printed(server, /http:\/\/127\.0\.0\.1:\d+(?=\D)/);

function pair(link: string, name: string) {
  const secretKey = randomBytes(32);
  return acceptInvitation({ ...readInvitation(link), dial, secretKey, name, onCode() {} });
}

test("floe pair starts a relay, trusts one device with --yes, and asks about the next", async () => {
  const { start, floe, succeed, root } = await setUpMachine();
  const runner = start(["pair", "--yes"], OWN_SERVER);
  expect(await pair(await linkOf(runner), "first")).toMatchObject({ rights: { length: 3 } });
  expect(runner.seen.stdout).toContain("there is no QR code");

  runner.child.stdin.write("\n");
  const second = pair(await linkOf(runner, 2), "second");
  await printed(runner, /Pair it\?/);
  runner.child.stdin.write("v\n");
  expect(await second).toMatchObject({ rights: ["view"] });
  expect(await floe(["pair"], OWN_SERVER)).toMatchObject({
    code: 5,
    stderr: expect.stringMatching(/several folders/),
  });

  runner.child.kill("SIGINT");
  expect(await runner.ended).toMatchObject({ code: 0, stderr: "" });
  const listed = JSON.parse((await succeed(["devices", "--json"])).stdout);
  expect(listed).toMatchObject([{ name: "first" }, { name: "second", rights: ["view"] }]);
  await succeed(["devices", "revoke", listed[0].id.slice(0, 8)]);
  expect((await succeed(["devices"])).stdout).toMatch(/^ID .*\n\w{8} {2}second .*\n$/);
  expect(statSync(`${root}/.floe/runner/identity.json`).mode & 0o777).toBe(0o600);
});

test("behind a public address, floe web admits it and floe pair shows a QR code", async () => {
  const { start } = await setUpMachine();
  const web = start(["web", "--port", "0", "--public-url", "https://floe.test/"]);
  const url = await addressOf(web);
  const runner = start(["pair"], { env: { PORT: new URL(url).port } });
  const link = await linkOf(runner);
  expect(link).toMatch(/^https:\/\/floe\.test\/pair#/);
  expect(readInvitation(link).relay).toBe("wss://floe.test/relay");
  expect(runner.seen.stdout).toMatch(QR_CODE);

  const statusFor = async (Host: string) =>
    (await once(request(url, { headers: { Host }, agent: false }).end(), "response"))[0].statusCode;
  expect([await statusFor("floe.test"), await statusFor("other.test")]).toEqual([200, 403]);
  const connect = (origin: string) => once(new WebSocket(relayAddress(url), { origin }), "open");
  await connect("https://floe.test");
  await expect(connect("https://other.test")).rejects.toThrow("403");
  web.child.kill("SIGTERM");
  expect(await web.ended).toMatchObject({ code: 0 });
});

test("floe relay serves a runner, which declines when nobody can answer", async () => {
  const { start } = await setUpMachine();
  const relay = start(["relay", "--port", "0"]);
  const url = await addressOf(relay);
  const runner = start(["pair", "--relay", url, "--app", "https://app.test/floe"], { input: "" });
  const link = await linkOf(runner);
  expect(link).toMatch(/^https:\/\/app\.test\/floe\/pair#/);
  expect(runner.seen.stdout).not.toMatch(QR_CODE);
  await expect(pair(link, "phone")).rejects.toMatchObject({ code: "declined" });
  expect(await (await fetch(`${url}/health`)).json()).toMatchObject({ rooms: 1 });
  relay.child.kill("SIGTERM");
  expect(await relay.ended).toMatchObject({ code: 0 });
  await printed(runner, /The relay is shutting down\. Trying/);
});

test("bad arguments are refused in one line", async () => {
  const { floe } = await setUpMachine();
  const cases: [string[], RegExp][] = [
    [["pair", "nowhere"], /nowhere is not a folder/],
    [["pair", "--relay", "relay.test"], /starts with https/],
    [["web", "--public-url", "http://floe.test"], /must start with https/],
    [["relay", "--host", "", "--nats-replicas", "1"], /--host is empty/],
    [["devices", "revoke", "nobody"], /No paired device matches "nobody"/],
  ];
  for (const [args, problem] of cases) {
    const { code, stderr } = await floe(args, OWN_SERVER);
    expect([code, stderr.split("\n")]).toEqual([2, [expect.stringMatching(problem), ""]]);
  }
});
