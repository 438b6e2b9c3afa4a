import type { Command } from "commander";
import { FloeError } from "../../worker/protocol/failure.ts";
import { dataRoot } from "../node/data-root.ts";
import { shareRoot } from "../node/resident/share.ts";
import { startApi } from "../serve/api/server.ts";
import { isLoopbackHost } from "../serve/guard.ts";
import { withRootOption } from "./options.ts";
import { portFrom, stopRequested, webAddress, withListenOptions } from "./serving.ts";
import { wordsFor } from "./words/index.ts";

interface Flags {
  host: string;
  port?: string;
  root?: string;
  publicUrl?: string;
}

export function define(command: Command): void {
  withListenOptions(withRootOption(command))
    .option("--public-url <url>", "the address at which a proxy or tunnel shows this server")
    .addHelpText(
      "after",
      "\nThe password of admin is $FLOE_ADMIN_PASSWORD, or else made and shown once.",
    )
    .action(serve);
}

async function serve({ host, ...flags }: Flags): Promise<void> {
  const port = portFrom(flags.port);
  const publicUrl = flags.publicUrl && webAddress(flags.publicUrl, "--public-url");
  if (publicUrl && publicUrl !== new URL(publicUrl).origin) {
    throw new FloeError("bad_input", "--public-url must have no path.");
  }
  const root = dataRoot(flags.root);
  const { server: words } = await wordsFor(root);
  const password = process.env.FLOE_ADMIN_PASSWORD || undefined;

  const stopped = stopRequested();
  const shared = await shareRoot(root);
  try {
    const api = await startApi({ client: shared.client, root, host, port, publicUrl, password });
    if (api.madePassword) console.log(words.password(api.madePassword));
    console.log(words.running(api.url));
    if (!publicUrl && !isLoopbackHost(new URL(api.url).host)) console.error(words.exposed);
    await stopped;
    await api.close();
  } finally {
    await shared.close();
  }
}
