#!/usr/bin/env node
import { CommanderError } from "commander";
import { toFailure } from "../../worker/protocol/failure.ts";
import { EXIT, exitCodeOf } from "./exit.ts";
import { oneLine } from "./printable.ts";
import { defineProgram } from "./program.ts";

function complain(message: string): void {
  process.stderr.write(`floe: ${oneLine(message)}\n`);
}

async function main(args: string[]): Promise<void> {
  const asked = args.find((word) => word !== "help");
  const program = await defineProgram((name) => name === asked, {
    outputError: (text) => complain(text.replace(/^error: /, "")),
  });
  if (args.length === 0) program.outputHelp();
  else await program.parseAsync(args, { from: "user" });
}

// A reader that has had enough, as `head` has, or a closed terminal must not cut a task short.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
  });
}

try {
  await main(process.argv.slice(2));
} catch (thrown) {
  if (thrown instanceof CommanderError) {
    process.exitCode = thrown.exitCode === 0 ? EXIT.done : EXIT.usage;
  } else {
    const failure = toFailure(thrown);
    complain(failure.message);
    process.exitCode = exitCodeOf(failure);
  }
}
