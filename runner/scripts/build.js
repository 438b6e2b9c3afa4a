import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./shell.js";

const FOLDERS = ["web", "worker", "relay", "runner", "skills", "public"];
const SOURCES = [...FOLDERS, "vite.config.ts", "tsconfig.json", "package-lock.json"];
const OUTPUTS = ["dist/index.html", "dist-node/floe.js", "dist-node/serve.js"];
const STAMP = join(ROOT, "dist-node/fingerprint");

/** @returns {void} */
export function build() {
  // Taken first, so that a file edited during the build leaves it stale.
  const sources = fingerprint(ROOT, SOURCES);
  run("vite build --logLevel warn", { NODE_ENV: "production" });
  run("vite build --logLevel warn --mode node", { NODE_ENV: "production" });
  writeFileSync(STAMP, sources + fingerprint(ROOT, OUTPUTS));
}

/** @returns {void} */
export function buildIfStale() {
  const current = fingerprint(ROOT, SOURCES) + fingerprint(ROOT, OUTPUTS);
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === current) return;
  console.log("Building Floe…");
  build();
}

/**
 * The SDK's declarations. Running Floe does not need them.
 * @returns {void}
 */
export function buildTypes() {
  if (!existsSync(join(ROOT, "dist-node/types"))) compile(".ci/tsconfig.sdk.json");
}

/**
 * With the native compiler. The `tsc` on the path is that of TypeScript 6, which ESLint needs.
 * @param {string} project
 * @returns {void}
 */
export function compile(project) {
  run(`node node_modules/typescript-native/bin/tsc -p ${project}`);
}

/**
 * A hash of the names and contents under `paths`. Times would mislead, since git resets them.
 * @param {string} root
 * @param {string[]} paths
 * @returns {string}
 */
export function fingerprint(root, paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap((path) => filesUnder(root, path))) {
    hash.update(`\0${file}\0`).update(readFileSync(join(root, file)));
  }
  return hash.digest("hex");
}

/**
 * @param {string} root
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(root, path) {
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory()) return [path];
  const names = readdirSync(join(root, path)).sort();
  return names.flatMap((name) => filesUnder(root, join(path, name)));
}
