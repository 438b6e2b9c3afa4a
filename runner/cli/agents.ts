import { join } from "node:path";
import type { Command } from "commander";
import { agentStateDirectory } from "../../worker/index.ts";
import type { Client } from "../../worker/protocol/client/index.ts";
import { unwrap } from "../../worker/protocol/failure.ts";
import { placeOf } from "../node/engine.ts";
import { configAction } from "./config/action.ts";
import { agentOf } from "./config/extensions.ts";
import { type PlaceFlags, withProjectOptions } from "./options.ts";
import { saveOutput } from "./output.ts";
import { print, printJson, printTable } from "./print.ts";
import { oneLine } from "./printable.ts";
import type { Words } from "./words/index.ts";

type CreateFlags = PlaceFlags & { name: string; copy?: string };
/** `id` is not `agentId`, which would create the agent if it were mistyped. */
type ExportFlags = PlaceFlags & { id: string; output?: string };

export function define(command: Command): void {
  withProjectOptions(command.command("list", { isDefault: true }))
    .description("list the project's agents")
    .option("--json", "print them as an array")
    .action(configAction(list));

  withProjectOptions(command.command("create"))
    .description("create an agent, and print where its files are")
    .argument("<name>")
    .option("--copy <id>", "start from this agent's files, without its vault")
    .action((name: string, flags: PlaceFlags) => configAction(create)({ ...flags, name }));

  withProjectOptions(command.command("export"))
    .description("save a snapshot of an agent's files, without its vault")
    .argument("<id>")
    .option("-o, --output <file>", "where to save it (default: ID.tar.gz)")
    .action((id: string, flags: PlaceFlags) => configAction(exportAgent)({ ...flags, id }));
}

async function list(
  { json }: PlaceFlags & { json?: boolean },
  client: Client,
  words: Words,
): Promise<void> {
  const agents = unwrap(await client.query("agent.list", {}));
  const rows = agents.map(({ agentId, name, description, problem }) => [
    agentId,
    name,
    problem ?? description,
  ]);
  if (json) printJson(agents);
  else printTable(words.agents.columns, rows);
}

async function create(flags: CreateFlags, client: Client, words: Words): Promise<void> {
  const copyOf = flags.copy === undefined ? undefined : agentOf({ ...flags, agentId: flags.copy });
  const agent = unwrap(await client.submit("agent.create", { name: flags.name, copyOf }));
  print(words.agents.created(agent.agentId, join(placeOf(flags).root, agentStateDirectory(agent))));
}

async function exportAgent(flags: ExportFlags, client: Client, words: Words): Promise<void> {
  const { id, output } = flags;
  const agent = agentOf({ ...flags, agentId: id });
  const bytes = unwrap(await client.query("snapshot.export", { agent }));
  const path = await saveOutput({ name: `${id}.tar.gz`, bytes }, output);
  if (path) print(words.agents.exported(oneLine(path)));
}
