import type { Command } from "commander";
import { FloeError } from "../../worker/protocol/failure.ts";
import { dataRoot } from "../node/data-root.ts";
import { defaultMailboxFolder } from "../serve/mailbox.ts";
import { DEFAULT_PORT } from "../serve/port.ts";
import { startServer } from "../serve/server.ts";
import { portFrom, stopRequested, webAddress } from "./serving.ts";
import { wordsFor } from "./words/index.ts";

export function define(command: Command): void {
  command
    .option("--port <number>", `the port on 127.0.0.1 (default: $PORT, or ${DEFAULT_PORT})`)
    .option("--public-url <url>", "the HTTPS address at which a tunnel or proxy shows this server")
    .action(async (flags: { port?: string; publicUrl?: string }) => {
      const publicUrl = flags.publicUrl && webAddress(flags.publicUrl, "--public-url");
      if (publicUrl && !/^https:\/\/[^/]+$/.test(publicUrl)) {
        const problem = "--public-url must start with https:// and have no path.";
        throw new FloeError("bad_input", `${problem} The app cannot run on plain HTTP.`);
      }
      const { web: words } = await wordsFor(dataRoot());
      const stopped = stopRequested();
      const server = await startServer({
        port: portFrom(flags.port),
        publicUrl,
        mailboxFolder: defaultMailboxFolder(),
      });
      console.log(words.running(server.url));
      if (publicUrl) console.log(words.reached(publicUrl));
      await stopped;
      await server.close();
    });
}
