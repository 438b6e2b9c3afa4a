// `npm run fixtures`: has the built product live through the story, and saves what it stored.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { hostname, release } from "node:os";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright";
import { version } from "../../../package.json";
import { attachToHolder } from "../../../runner/node/resident/attach.ts";
import { findChromium } from "../../../runner/scripts/chromium.js";
import { ROOT } from "../../../runner/scripts/shell.js";
import { startServer } from "../../../runner/serve/server.ts";
import { startModelServer } from "../../model/server.ts";
import { CHROMIUM_ARGS } from "../../support/chromium-args.ts";
import { contentsOf } from "./contents.ts";
import { drive, type Engine, until } from "./engine.ts";
import { HOME, pack, SETS } from "./set.ts";
import { AGENT, MODEL_KEY, PASSPHRASE, tellStory } from "./story.ts";
import { openTab } from "./tab.ts";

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
  await joinSpace(laptop, phone, server.url);
  const phoneDump = await phone.closeAndDump();

  const link = await startRunner(server.url, endings);
  await laptop.submit("runner.pair", { link, name: "Laptop" });
  const holder = await until("the runner's engine", () =>
    attachToHolder({ root: `${HOME}/home/.floe/data`, ...AGENT }),
  );
  endings.push(holder.close);
  const machine = drive(holder.client);

  await tellStory(machine, model, `${HOME}/home/project`);
  const sessionIds = [await tellStory(laptop, model)];
  assert.deepEqual(model.rejections, []);
  await laptop.submit("sync.now");
  const bytesOf = async (name, input) => (await laptop.query(name, input)).bytes;
  const contents = { browser: await contentsOf(laptop), disk: await contentsOf(machine) };
  return {
    "contents.json": `${JSON.stringify(contents, undefined, 2)}\n`,
    "bundle.floe.zip": await bytesOf("export.file", { sessionIds, checkpoints: true }),
    "backup.zip": await bytesOf("backup.create", {}),
    "backup-sealed.zip": await bytesOf("backup.create", { passphrase: PASSPHRASE }),
    "browser.json.gz": await laptop.closeAndDump(),
    "phone.json.gz": phoneDump,
  };
}

async function joinSpace(laptop: Engine, phone: Engine, url: string): Promise<void> {
  await laptop.submit("sync.create", { relay: url, name: "Laptop" });
  const { fragment } = await laptop.submit("sync.invite");
  const joined = phone.submit("sync.join", { link: `${url}/pair#${fragment}`, name: "Phone" });
  await until("the phone", async () => (await laptop.latest("sync")).invitation?.request);
  await laptop.submit("sync.answer", { rights: ["view", "chat", "shell"] });
  await joined;
}

/** Resolves to its pairing link. */
async function startRunner(relay: string, endings: Endings): Promise<string> {
  const cwd = `${HOME}/home/project`;
  mkdirSync(cwd, { recursive: true });
  const floe = ["--import", DISGUISE, join(ROOT, "dist-node/floe.js")];
  const runner = spawn(process.execPath, [...floe, "pair", cwd, "--relay", relay, "--yes"], {
    cwd,
    env: { PATH: process.env.PATH, HOME: `${HOME}/home`, TZ: "UTC" },
  });
  endings.push(() => runner.kill() && once(runner, "exit"));
  let printed = "";
  for (const output of [runner.stdout, runner.stderr])
    output.on("data", (more) => (printed += more));
  return until("a pairing link", () => {
    assert.equal(runner.exitCode, null, printed);
    return /http\S+\/pair#\S+(?=\n)/.exec(printed)?.[0];
  });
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
    writeFileSync(join(folder, name), name.endsWith(".gz") ? gzipSync(content) : content);
  }
  return folder;
}

assert(!existsSync(HOME), `${HOME} is in the way. If no other set is being saved, delete it.`);
mkdirSync(HOME);
try {
  const endings: Endings = [];
  const files = await liveThroughStory(endings).finally(async () => {
    for (const end of endings.reverse()) await end();
  });
  files["home.tar.gz"] = await pack(`${HOME}/home`);
  files["relay.tar.gz"] = await pack(`${HOME}/relay`);
  console.log(`Saved ${relative(ROOT, writeSet(files))}`);
} finally {
  rmSync(HOME, { recursive: true });
}
