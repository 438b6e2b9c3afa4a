#!/usr/bin/env node
import { parseArgs } from "node:util";
import { CommanderError, type OutputConfiguration } from "commander";
import { toFailure } from "../../worker/protocol/failure.ts";
import { dataRoot } from "../node/data-root.ts";
import { EXIT, exitCodeOf } from "./exit.ts";
import { oneLine } from "./printable.ts";
import { defineProgram } from "./program.ts";
import { type Words, wordsFor } from "./words/index.ts";
import { explain, translate } from "./words/translate.ts";

function complain(message: string): void {
  process.stderr.write(`floe: ${oneLine(message)}\n`);
}

/** The data root holds the language, which is needed before the arguments can be checked. */
function rootIn(args: string[]): string {
  const { root } = parseArgs({ args, options: { root: { type: "string" } }, strict: false }).values;
  return dataRoot(typeof root === "string" ? root : undefined);
}

async function main(args: string[], { help, usage }: Words): Promise<void> {
  const asked = args.find((word) => word !== "help");
  const output: OutputConfiguration = {
    // A note after the help is written as it stands.
    writeOut: (text) => process.stdout.write(text.replace(/^.+$/gm, (line) => help[line] ?? line)),
    outputError(text) {
      const problem = oneLine(text.replace(/^error: /, ""));
      complain(translate(problem, usage) ?? problem);
    },
  };
  const program = await defineProgram((name) => name === asked, output, help);
  if (args.length === 0) program.outputHelp();
  else await program.parseAsync(args, { from: "user" });
}

// A reader that has had enough, as `head` has, or a closed terminal must not cut a task short.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
  });
}

const given = process.argv.slice(2);
const words = await wordsFor(rootIn(given));
try {
  await main(given, words);
} catch (thrown) {
  if (thrown instanceof CommanderError) {
    process.exitCode = thrown.exitCode === 0 ? EXIT.done : EXIT.usage;
  } else {
    const failure = toFailure(thrown);
    complain(explain(failure, words));
    process.exitCode = exitCodeOf(failure);
  }
}
