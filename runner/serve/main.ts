import { defaultMailboxFolder } from "./mailbox.ts";
import { parsePort } from "./port.ts";
import { startServer } from "./server.ts";

try {
  const port = parsePort(process.env.PORT);
  const server = await startServer({ port, mailboxFolder: defaultMailboxFolder() });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => void server.close());
  console.log(`Floe is running at ${server.url}/ (Ctrl+C stops it)`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
