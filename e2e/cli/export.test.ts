import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readZip } from "../../worker/protocol/archive/zip.ts";
import { running, setUpMachine } from "./machine.ts";

test("floe export writes a session without the keys that it printed, also from a torn trace", async () => {
  const key = "from-the-environment-7";
  const env = { CUSTOM_API_KEY: key };
  const machine = await setUpMachine({ script: [running("cat notes; echo new > made"), "Done."] });
  machine.put(`${machine.workspace}/notes`, `the key is ${key}`);
  await machine.succeed(["run", "-m", "Tidy up"]);
  const [{ id }] = JSON.parse((await machine.succeed(["sessions", "--json"])).stdout);
  const trace = readdirSync(machine.root, { recursive: true }).find((path) =>
    path.endsWith("_001.jsonl"),
  );
  appendFileSync(`${machine.root}/${trace}`, '{"timestamp":"20');

  const { stdout, stderr } = await machine.succeed(["export", id, "--checkpoints"], { env });
  expect(stdout).toMatch(/Tidy up\.floe\.zip\n$/);
  expect(stderr).toMatch(/Skipped a damaged line.*CUSTOM_API_KEY ×2/s);
  const texts = (await readZip(readFileSync(stdout.trim()))).map(({ bytes }) =>
    Buffer.from(bytes).toString(),
  );
  expect(texts).toEqual(expect.arrayContaining(["the key is [redacted-1]", "new\n"]));
  expect(texts.join() + stderr).not.toContain(key);
  await machine.succeed(["import", stdout.trim(), "--root", `${machine.home}/other`]);

  await machine.succeed(["export", id.slice(-8), "-o", "run.md", "--remove", "Tidy"], { env });
  expect(machine.read(`${machine.workspace}/run.md`)).toMatch(/^# \[redacted-1\] up\n/);
  expect(await machine.floe(["export", id])).toMatchObject({ code: 2, stdout: "" });
});
