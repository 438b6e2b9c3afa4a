// `npm run fixtures`: has the built product live through the story, and saves what it stored.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { hostname, release } from "node:os";
import { join, relative } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { chromium } from "playwright";
import { version } from "../../../package.json";
import { NATS_SERVER } from "../../../relay/testing/nats-server.ts";
import { attachToHolder } from "../../../runner/node/resident/attach.ts";
import { findChromium } from "../../../runner/scripts/chromium.js";
import { ROOT } from "../../../runner/scripts/shell.js";
import { startServer } from "../../../runner/serve/server.ts";
import { startProtectedServer } from "../../../worker/features/mcp/testing/oauth.ts";
import { startModelServer } from "../../model/server.ts";
import { CHROMIUM_ARGS } from "../../support/chromium-args.ts";
import { contentsOf } from "./contents.ts";
import { dieAtWork } from "./cut-short.ts";
import { disagree, handOver, joinSpace, WISHED_TITLE, writeToPhone } from "./devices.ts";
import { drive, until } from "./engine.ts";
import { LOOKOUT } from "./lookout.ts";
import { saveStreams } from "./nats.ts";
import { readPageState, savePageState } from "./page-state.ts";
import { HOME, pack, SETS } from "./set.ts";
import { AGENT, MODEL_KEY, PASSPHRASE, tellStory } from "./story.ts";
import { openTab } from "./tab.ts";
import { saveTerminalState } from "./terminal-state.ts";

/** A runner is named after its host, and a prompt names the kernel. */
const DISGUISE = `data:text/javascript,${encodeURIComponent(`
  import os from "node:os";
  import { syncBuiltinESMExports } from "node:module";
  Object.assign(os, { hostname: () => "boathouse", release: () => "1.0" });
  syncBuiltinESMExports();`)}`;

type Files = Record<string, string | Uint8Array>;
/** Steps that end what was started, in the order of starting. */
type Endings = (() => unknown)[];

async function liveThroughStory(endings: Endings): Promise<Files> {
  const model = await startModelServer({ apiKey: MODEL_KEY });
  endings.push(model.close);
  const signIn = await startProtectedServer([{ name: "berths" }]);
  endings.push(signIn.stop);
  const mailboxFolder = `${HOME}/relay`;
  const server = await startServer({ siteDir: join(ROOT, "dist"), port: 0, mailboxFolder });
  endings.push(server.close);
  const browser = await chromium.launch({
    executablePath: await findChromium(),
    args: CHROMIUM_ARGS,
  });
  endings.push(() => browser.close());

  // The phone leaves before anything happens, so all that it learns later is from the mailbox.
  const [laptop, phone] = await Promise.all([1, 2].map(() => openTab(browser, server.url)));
  await laptop.submit("sync.create", { relay: server.url, name: "Laptop" });
  await joinSpace(laptop, phone, "Phone", server.url);
  const phoneDump = await phone.closeAndDump();

  const root = `${HOME}/home/.floe/data`;
  const runner = await startRunner(server.url, endings);
  const paired = await laptop.submit("runner.pair", { link: runner.link, name: "Laptop" });
  const holder = await until("the runner's engine", () => attachToHolder({ root, ...AGENT }));
  endings.push(holder.close);
  const machine = drive(holder.client);

  await tellStory(machine, { model, signIn }, `${HOME}/home/project`);
  const disk = await contentsOf(machine);
  const sessionIds = [await tellStory(laptop, { model, signIn })];
  const contents = { browser: await contentsOf(laptop), disk };
  const bytesOf = async (name, input) => (await laptop.query(name, input)).bytes;
  const exported = {
    "bundle.floe.zip": await bytesOf("export.file", { sessionIds, checkpoints: true }),
    "backup.zip": await bytesOf("backup.create", {}),
    "backup-sealed.zip": await bytesOf("backup.create", { passphrase: PASSPHRASE }),
    "snapshot.tgz": await laptop.query("snapshot.export", { agent: LOOKOUT }),
    "memory.zip": await laptop.query("memory.export"),
  };

  const tablet = await openTab(browser, server.url);
  await disagree(laptop, tablet, server.url);
  await tablet.closeAndDump();
  await writeToPhone(laptop, model);
  const sessionId = await handOver(laptop, model, paired.id);
  await laptop.submit("sync.now");
  await runner.stop();
  // With the conversation's home away, this stays a wish.
  await laptop.submit("session.update", { sessionId, title: WISHED_TITLE });
  await laptop.submit("sync.now");
  const browserDump = await laptop.closeAndDump();

  const page = await savePageState();
  const more = {
    ...{ relay: new URL(server.url).host, page: await readPageState(page) },
    login: await saveTerminalState(root),
  };
  const cutShort = await dieAtWork(model, exported["bundle.floe.zip"]);
  assert.deepEqual(model.rejections, []);
  return {
    ...exported,
    "contents.json": `${JSON.stringify({ ...contents, ...more }, undefined, 2)}\n`,
    "browser.json.br": browserDump,
    "phone.json.br": phoneDump,
    "page.json.br": page,
    "cut-short.json.br": cutShort,
    "nats.json.br": await saveStreams(),
  };
}

async function startRunner(relay: string, endings: Endings) {
  const cwd = `${HOME}/home/project`;
  mkdirSync(cwd, { recursive: true });
  const floe = ["--import", DISGUISE, join(ROOT, "dist-node/floe.js")];
  const runner = spawn(process.execPath, [...floe, "pair", cwd, "--relay", relay, "--yes"], {
    cwd,
    env: { PATH: process.env.PATH, HOME: `${HOME}/home`, TZ: "UTC" },
  });
  const stop = () => runner.kill() && once(runner, "exit");
  endings.push(stop);
  let printed = "";
  for (const output of [runner.stdout, runner.stderr])
    output.on("data", (more) => (printed += more));
  const link = await until("a pairing link", () => {
    assert.equal(runner.exitCode, null, printed);
    return /http\S+\/pair#\S+(?=\n)/.exec(printed)?.[0];
  });
  return { link, stop };
}

function writeSet(files: Files): string {
  // A very short host name would be found by chance.
  const own = [ROOT, release(), hostname()].filter((word) => word.length > 5);
  for (const [name, content] of Object.entries(files)) {
    const found = own.find((word) => Buffer.from(content).includes(word));
    assert(!found, `${name} would name this machine: ${found}`);
  }
  let number = 1;
  while (existsSync(join(SETS, `${version}-${number}`))) number++;
  const folder = join(SETS, `${version}-${number}`);
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), name.endsWith(".br") ? brotliCompressSync(content) : content);
  }
  return folder;
}

assert(NATS_SERVER, "Install nats-server: a set holds a mailbox on NATS.");
assert(!existsSync(HOME), `${HOME} is in the way. If no other set is being saved, delete it.`);
mkdirSync(HOME);
try {
  const endings: Endings = [];
  const files = await liveThroughStory(endings).finally(async () => {
    for (const end of endings.reverse()) await end();
  });
  files["home.tar.br"] = await pack(`${HOME}/home`);
  files["relay.tar.br"] = await pack(`${HOME}/relay`);
  console.log(`Saved ${relative(ROOT, writeSet(files))}`);
} finally {
  rmSync(HOME, { recursive: true });
}
