// The package as it is published, outside the checkout and with only its own dependencies in reach.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { init, parse } from "es-module-lexer";
import ts from "typescript";
import { afterAll, beforeAll, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { blocksIn } from "../docs/pages.ts";
import { calling, CHECKOUT, running, setUpMachine } from "./machine.ts";

const project = fs.mkdtempSync(join(tmpdir(), "floe-package-"));
const installed = `${project}/node_modules/floe`;
const lookIn = createRequire(import.meta.url).resolve.paths("floe");
const folderOf = (name: string) => lookIn.map((folder) => join(folder, name)).find(fs.existsSync);

beforeAll(() => {
  // The site is large, and nothing here serves it.
  for (const name of ["package.json", ...manifest.files.filter((one) => one !== "dist")]) {
    fs.cpSync(CHECKOUT + name, `${installed}/${name}`, { recursive: true });
  }
  for (const name of [...Object.keys(manifest.dependencies), "@types/node"]) {
    fs.mkdirSync(dirname(`${project}/node_modules/${name}`), { recursive: true });
    fs.symlinkSync(folderOf(name), `${project}/node_modules/${name}`);
  }
});
afterAll(() => fs.rmSync(project, { recursive: true }));

function examplesIn(file: string): string[] {
  const blocks = fs.readFileSync(file, "utf8").matchAll(/```(?:ts|typescript)\n(.*?)```/gs);
  return [...blocks].map(([, code]) => code);
}

async function runExample(code: string, ...steps) {
  const machine = await setUpMachine({ script: steps });
  const file = `${project}/${crypto.randomUUID()}.mjs`;
  const compilerOptions = { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ESNext };
  fs.writeFileSync(file, ts.transpileModule(code, { compilerOptions }).outputText);
  const { stdout, ...ending } = await machine.launch(process.execPath, [file]).ended;
  expect(ending).toEqual({ code: 0, stderr: "" });
  return { ...machine, stdout };
}

test("the command runs a task", async () => {
  const { launch } = await setUpMachine({ script: [running("echo hi"), "Done."] });
  const bin = `${installed}/${manifest.bin.floe}`;
  fs.chmodSync(bin, 0o755);
  expect(execFileSync(bin, ["--version"], { encoding: "utf8" })).toBe(`${manifest.version}\n`);
  const { code, stdout, stderr } = await launch(bin, ["run", "-m", "Go"]).ended;
  expect([code, stdout], stderr).toEqual([0, "Done.\n"]);
});

/** What a file of declarations imports from outside the package, itself or through others. */
function importsOfTypes(file: string, seen = new Set<string>()): string[] {
  if (seen.has(file)) return [];
  seen.add(file);
  const { importedFiles } = ts.preProcessFile(fs.readFileSync(file, "utf8"));
  return importedFiles.flatMap(({ fileName: name }) =>
    name.startsWith(".")
      ? importsOfTypes(join(dirname(file), name.replace(/\.ts$/, ".d.ts")), seen)
      : [name],
  );
}

test("its dependencies are the packages that its code and its types import", async (context) => {
  context.skip(!fs.existsSync(`${installed}/${manifest.types}`), "npm run build writes the types");
  await init;
  const byCode = fs
    .readdirSync(`${installed}/dist-node`)
    .filter((name) => name.endsWith(".js"))
    .flatMap((name) => parse(fs.readFileSync(`${installed}/dist-node/${name}`, "utf8"))[0])
    .map(({ n: name }) => name);
  const byTypes = Object.values(manifest.exports).flatMap(({ types }) =>
    types ? importsOfTypes(join(installed, types)) : [],
  );
  const imported = [...byCode, ...byTypes]
    .filter((name) => name && !name.startsWith(".") && !isBuiltin(name))
    .map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]);
  const declared = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
  // `ws` loads bufferutil if it is there.
  expect(new Set([...imported, "bufferutil"])).toEqual(new Set(declared));
});

const examples = examplesIn(`${CHECKOUT}docs/sdk.md`);

test("the manual's examples run", async () => {
  const steps = [
    [running("ls"), "None."],
    [calling("time", { zone: "America/Lima" }), "Late."],
  ];
  const runs = await Promise.all(
    examples.map((code, at) => runExample(code, ...(steps[at] ?? []))),
  );
  expect(runs.map(({ stdout }) => stdout)).toEqual([
    "None.\n",
    "completed\n",
    expect.stringContaining("'No.'"),
    expect.stringContaining("'hi\\n'"),
  ]);
  expect(runs[1].lastMessages().at(-1)).toMatch(/\d:\d\d/);
});

test("the manual's examples type-check, and a misuse does not", (context) => {
  context.skip(!fs.existsSync(`${installed}/${manifest.types}`), "npm run build writes the types");
  const misuse =
    'import { userText } from "floe";\n// @ts-expect-error\nuserText("a").payload.output;';
  const apiMisuse =
    'import type { SessionInfo } from "floe/api";\n// @ts-expect-error\nconst s: SessionInfo["status"] = "x";';
  const all = blocksIn("ts").flatMap(({ text }) => (/from "floe\b/.test(text) ? [text] : []));
  const files = [...all, misuse, apiMisuse].map((code, at) => {
    fs.writeFileSync(`${project}/example-${at}.mts`, code);
    return `example-${at}.mts`;
  });
  const flags =
    "--noEmit --strict --skipLibCheck --module nodenext --lib es2023 --types node".split(" ");
  const tsc = `${folderOf("typescript")}/bin/tsc`;
  const checked = spawnSync(process.execPath, [tsc, ...flags, ...files], {
    cwd: project,
    encoding: "utf8",
  });
  expect([checked.stdout, checked.status]).toEqual(["", 0]);
});

test("PenguinHarness's examples run with only the import changed", async (context) => {
  const folder = join(process.env.FLOE_CORPUS ?? "", "../seeds");
  context.skip(!process.env.FLOE_CORPUS || !fs.existsSync(folder), "FLOE_CORPUS is not set");
  const theirs = fs
    .readdirSync(folder)
    .flatMap((name) => examplesIn(join(folder, name)))
    .filter((code) => /createAgent\(|userText\(|new Environment\(/.test(code));
  // Two of them are excerpts, which take these for granted.
  const preamble = `import { createAgent, Environment, userText } from "floe";
    const abortController = new AbortController(), workspaceDir = ".", sessionScratchpadDir = "scratch";
    const toolConfig = { customTools: [], mcpServers: [] };\n`;
  expect(theirs).toHaveLength(4);

  await Promise.all(
    theirs.map(async (code) => {
      const ours = code.includes("import ")
        ? code.replace("@prismshadow/penguin-core", "floe")
        : preamble + code;
      // The job must not keep the program from ending.
      const work = running("echo hi > hello.txt; sleep 1000 &");
      const { workspace, stdout } = await runExample(ours, work, "Created.");
      expect(fs.existsSync(`${workspace}/hello.txt`)).toBe(code.includes("session.run"));
      expect(stdout).toBe(code.includes("console.log") ? "Created.\n" : "");
    }),
  );
});
