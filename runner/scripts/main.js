// What the npm scripts run. This folder is plain JavaScript that needs no package, because on a
// fresh clone nothing is installed yet and Node 20 cannot run TypeScript.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, buildIfStale, buildTypes, compile } from "./build.js";
import { ensureChromium } from "./chromium.js";
import { campaignVariables } from "./faults.js";
import { ensurePackages } from "./packages.js";
import { prepare } from "./prepare.js";
import { ROOT, run } from "./shell.js";

const PARENT = process.ppid;
const PARENT_CHECK_MS = 250;
const TYPE_PROJECTS = [".", ".ci/tsconfig.engine.json", ".ci/tsconfig.service-worker.json"];

/**
 * npm passes a signal on to its shell, and Debian's shell dies without passing it further.
 * The server would live on and keep the port.
 * @returns {void}
 */
function endWithParent() {
  setInterval(() => {
    if (process.ppid !== PARENT) process.kill(process.pid, "SIGTERM");
  }, PARENT_CHECK_MS).unref();
}

/**
 * @param {string} file
 * @returns {Promise<void>}
 */
async function runTypeScript(file) {
  const { runnerImport } = await import("vite");
  await runnerImport(join(ROOT, file));
}

/** @type {Record<string, () => void | Promise<void>>} */
const TASKS = {
  install() {
    // Every task begins with it; `prepare` has a step to take first.
  },
  build() {
    build();
    buildTypes();
  },
  typecheck() {
    TYPE_PROJECTS.forEach(compile);
  },
  prepare,
  async start() {
    buildIfStale();
    endWithParent();
    await import(pathToFileURL(join(ROOT, "dist-node/serve.js")).href);
  },
  bench: () => runTypeScript("e2e/bench/main.ts"),
  async fixtures() {
    await ensureChromium();
    buildIfStale();
    await runTypeScript("e2e/promises/stored/save.ts");
  },
  reports() {
    buildIfStale();
    buildTypes();
    run("vitest run e2e/promises/surface --update");
  },
  async test() {
    await ensureChromium();
    buildIfStale();
    buildTypes();
    run("vitest run");
    run("playwright test");
  },
  async faults() {
    const variables = campaignVariables(process.argv.slice(3));
    await ensureChromium();
    buildIfStale();
    run("playwright test e2e/faults", variables);
  },
  async "test:webcontainer"() {
    await ensureChromium();
    run("playwright test --config e2e/container/real.config.ts");
  },
};

try {
  const task = TASKS[process.argv[2] ?? ""];
  if (!task) throw new Error(`Name a task: ${Object.keys(TASKS).join(", ")}.`);
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new Error(`Floe needs Node 20.19 or later, and this is ${process.version}.`);
  }
  if (task !== prepare) ensurePackages();
  await task();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
