import { fork } from "node:child_process";
import { once } from "node:events";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import { ROOT } from "../../runner/scripts/shell.js";

/** A process of its own, for code whose speed or memory is measured. */
export interface Program {
  /** Calls a function that the program passed to `answer`. One call at a time. */
  ask<Result>(name: string, ...args: unknown[]): Promise<Result>;
  stop(): Promise<void>;
}

/** Bundles a TypeScript file as the product is bundled. The result starts it, with `gc` exposed. */
export async function compileProgram(entry: URL): Promise<() => Program> {
  const source = fileURLToPath(entry);
  const name = basename(source, ".ts");
  const outDir = join(ROOT, ".cache/bench", name);
  await build({
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    build: {
      ssr: source,
      outDir,
      target: "node20",
      rolldownOptions: { checks: { ineffectiveDynamicImport: false } },
    },
  });
  return () => start(join(outDir, `${name}.js`));
}

/** A script that puts the file's exports in the variable `bench`. */
export async function bundleForPage(entry: URL): Promise<string> {
  const [{ output }] = await build({
    configFile: false,
    logLevel: "warn",
    build: { write: false, lib: { entry: fileURLToPath(entry), name: "bench", formats: ["iife"] } },
  });
  return output[0].code;
}

function start(file: string): Program {
  const child = fork(file, { execArgv: ["--expose-gc"] });
  const exited = once(child, "exit");
  return {
    async ask(name, ...args) {
      child.send({ name, args });
      const reply = await Promise.race([once(child, "message"), exited.then(() => undefined)]);
      if (!reply) throw new Error(`${basename(file)} ended during "${name}".`);
      return reply[0].result;
    },
    async stop() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
