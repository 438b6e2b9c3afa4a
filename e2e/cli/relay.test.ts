import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { invitationLink, relayAddress } from "../../relay/link/invitation.ts";
import { RIGHTS } from "../../relay/link/terms.ts";
import { startBalancer } from "../../relay/testing/balancer.ts";
import { describeWithNats, openMailbox } from "../../relay/testing/deployments.ts";
import { startNats } from "../../relay/testing/nats-server.ts";
import { newRoom } from "../../relay/testing/raw-client.ts";
import { startRunner } from "../../runner/pair/runner.ts";
import { pairDevice } from "../../worker/features/devices/testing/paired.ts";
import { watch } from "../../worker/testing/runtime-contract.ts";
import { setUpMachine, until } from "./machine.ts";

const LOG = "log-of-the-laptop";
const ENTRIES = [Uint8Array.of(1, 2, 3)];

async function listening(program) {
  const url = await until(() => {
    expect(program.child.exitCode, program.seen.stderr).toBeNull();
    return /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(program.seen.stdout)?.[0];
  });
  return {
    ...{ ...program, address: relayAddress(url), port: Number(new URL(url).port) },
    async gauge(name: string) {
      const metrics = await (await fetch(`${url}/metrics`)).text();
      return Number(new RegExp(`^floe_relay_${name} (.*)`, "m").exec(metrics)[1]);
    },
    kill: () => (program.child.kill("SIGKILL"), program.ended),
  };
}

test("what floe web stored outlasts a kill, and a second Floe starts while it is held", async () => {
  const { start, root } = await setUpMachine();
  const web = await listening(start(["web", "--port", "0"]));
  expect(existsSync(`${root}/.floe/relay`)).toBe(false);
  const writer = openMailbox(web);
  await writer.append(LOG, 0, ENTRIES);

  const env = { FLOE_RELAY_PASS: "sesame" };
  const relay = await listening(start(["relay", "--port", "0", "--space-mib", "1"], { env }));
  await until(() => relay.seen.stderr.includes(`Another Floe holds ${root}/.floe/relay.`));
  await web.kill();
  const reader = openMailbox(relay, { token: writer.token });
  expect(await reader.read(LOG, 0)).toEqual(ENTRIES);
  expect((await reader.heads()).quota).toBe(1024 * 1024);
  await expect(openMailbox(relay).append(LOG, 0, ENTRIES)).rejects.toThrow("operator's pass");
});

test("without LevelDB's binary a relay says what to do, and still relays", async () => {
  const { start, home } = await setUpMachine();
  // Its loader then looks for a binary that does not exist.
  const env = { npm_config_platform: "none" };
  const relay = await listening(start(["relay", "--port", "0", "--data", `${home}/m`], { env }));
  await until(() => relay.seen.stderr.includes("npm rebuild classic-level"));
  await expect(openMailbox(relay).heads()).rejects.toThrow("could not open its mailbox");
  await newRoom().host(relay);
});

test("bad options are refused in one line", async () => {
  const { floe } = await setUpMachine();
  const cases: [string[], RegExp][] = [
    [["--nats", "me:secret@host"], /^(?!.*secret).*nats:\/\/HOST/],
    [["--nats-replicas", "3"], /need --nats/],
    [["--total-mib", "0"], /whole number from 1/],
  ];
  for (const [args, problem] of cases) {
    const { code, stderr } = await floe(["relay", "--port", "0", ...args]);
    expect([code, stderr.split("\n")]).toEqual([2, [expect.stringMatching(problem), ""]]);
  }
});

describeWithNats("two relays on NATS, behind a balancer", () => {
  test.each(["runner", "device"])(
    "killing the %s's relay during a command loses and repeats nothing",
    async (victim) => {
      const { start, root, workspace } = await setUpMachine();
      const nats = await startNats();
      onTestFinished(nats.close);
      const args = ["relay", "--port", "0", "--nats", nats.url];
      const [first, second] = await Promise.all([start(args), start(args)].map(listening));
      // Each end prefers its own relay, and is passed to the other once that is gone.
      const runnerSide = await startBalancer([first.port, second.port]);
      const deviceSide = await startBalancer([second.port, first.port]);

      let isHosting = false;
      const runner = await startRunner({
        ...{ dataRoot: root, folders: [workspace], confine: false, relay: runnerSide },
        approve: async () => [...RIGHTS],
        onRelay: (problem) => (isHosting = !problem),
      });
      onTestFinished(() => runner.close());
      await until(() => isHosting);
      const link = invitationLink("https://app.test", { ...runner.invite(), relay: deviceSide });
      const { open } = await pairDevice({ project: workspace, invite: () => link });
      const count = `n=0; until [ -e stop ]; do seq $((n + 1)) $((n + 500)); n=$((n + 500)); echo >> rounds; sleep 0.01; done`;
      const line = `echo ran >> log; ${count}; read a; read b; read c; echo "$a $b $c $n" >> log`;
      const command = watch(open(), line, { interactive: true });

      const mailbox = openMailbox({ address: victim === "runner" ? runnerSide : deviceSide });
      const written: Uint8Array[] = [];
      const writing = (async () => {
        while (!existsSync(`${workspace}/stop`)) {
          const at = written.push(new TextEncoder().encode(`entry ${written.length}`)) - 1;
          await vi.waitFor(() => mailbox.append(LOG, at, [written[at]]), 60_000);
        }
      })();

      await until(() => command.output().length > 10_000 && written.length > 5);
      expect([await first.gauge("rooms"), await second.gauge("tunnels")]).toEqual([1, 1]);
      const [doomed, survivor] = victim === "runner" ? [first, second] : [second, first];
      // It hangs first, and so is sure to die with input, output and an append that it never passed on.
      doomed.child.kill("SIGSTOP");
      command.write("before\n");
      const rounds = () => statSync(`${workspace}/rounds`).size;
      const frozenAt = rounds();
      await until(() => rounds() > frozenAt + 5);
      expect(command.output().split("\n").length).toBeLessThan((rounds() - 1) * 500);
      await doomed.kill();
      command.write("after\n");
      await until(async () => (await survivor.gauge("tunnels")) === 0);
      const [printed, stored] = [command.output().length, written.length];
      await until(() => command.output().length > printed + 10_000 && written.length > stored + 5);
      writeFileSync(`${workspace}/stop`, "");
      command.write("last\n");

      expect(await command.exited).toBe(0);
      const lines = command.output().trimEnd().split("\n");
      expect(lines.findIndex((text, index) => text !== `${index + 1}`)).toBe(-1);
      expect(readFileSync(`${workspace}/log`, "utf8")).toBe(
        `ran\nbefore after last ${lines.length}\n`,
      );
      await writing;
      expect(await mailbox.readAll(LOG)).toEqual(written);
    },
  );
});
