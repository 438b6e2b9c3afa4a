import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CHECKOUT, running, setUpMachine, until } from "./machine.ts";

test("the manual's example runs, and Ctrl+C ends the server with a stream open", async () => {
  const script = [running("echo hi > hello.txt"), "Done."];
  const { start, launch, floe } = await setUpMachine({ script });
  const { child, seen, ended } = start(["server", "--port", "0"]);
  const [url, port] = await until(() => /http:\/\/127.0.0.1:(\d+)/.exec(seen.stdout));
  const env = { FLOE_ADMIN_PASSWORD: /once: (\S+)/.exec(seen.stdout)[1] };

  const [, example] = /```sh\n(.*?)```/s.exec(readFileSync(`${CHECKOUT}docs/server.md`, "utf8"));
  const commands = example.replace("http://127.0.0.1:7364", url);
  const { code, stdout } = await launch("bash", ["-e", "-c", commands], { env, input: "" }).ended;
  expect([code, stdout]).toEqual([0, expect.stringMatching(/"outcome":"completed".*\nhi\n$/)]);

  const second = await floe(["server", "--port", port]);
  expect([second.code, second.stderr]).toEqual([1, expect.stringContaining("is in use")]);

  const headers = { authorization: `Bearer ${/"token":"(.*?)"/.exec(stdout)[1]}` };
  const stream = await fetch(`${url}/api/events`, { headers });
  child.kill("SIGINT");
  expect(await stream.text()).toContain("hello");
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
});
