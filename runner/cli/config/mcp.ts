import type { Command } from "commander";
import { FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import { isAddress } from "../../node/import-source.ts";
import { type PlaceFlags, withAgentOptions } from "../options.ts";
import { print, printTable, remark } from "../print.ts";
import { oneLine } from "../printable.ts";
import { configAction } from "./action.ts";
import {
  agentOf,
  approveEach,
  type ApproveFlags,
  readSource,
  type Setting,
  withEngine,
  withYesOption,
} from "./extensions.ts";

export function defineMcp(command: Command): void {
  withAgentOptions(command.command("list", { isDefault: true }))
    .description("list the servers")
    .action((flags: PlaceFlags) => withEngine(flags, list));

  withAgentOptions(command.command("add"))
    .description("add a server by its URL, or those of an mcp.json")
    .argument("<source>", "a URL, a file, or - for stdin")
    .action(async (source: string, flags: PlaceFlags) => {
      const given = isAddress(source) ? { text: source } : await readSource(source);
      await configAction(async (_flags, client, { extensions: words }) => {
        const names = unwrap(await client.submit("mcp.add", { agent: agentOf(flags), ...given }));
        print(words.added(oneLine(names.join(", "))));
      })(flags);
    });

  withAgentOptions(command.command("test"))
    .description("connect to a server, and list its tools")
    .argument("<name>")
    .action((name: string, flags: PlaceFlags) =>
      withEngine(flags, (setting) => test(name, setting)),
    );

  withYesOption(withAgentOptions(command.command("approve")))
    .description("review the servers that an agent or an import wrote")
    .action((flags: ApproveFlags) => withEngine(flags, (setting) => approve(flags, setting)));

  withAgentOptions(command.command("remove"))
    .description("remove a server and its stored keys")
    .argument("<name>")
    .action((name: string, flags: PlaceFlags) =>
      configAction(async (_flags, client, { extensions: words }) => {
        unwrap(await client.submit("mcp.remove", { agent: agentOf(flags), name }));
        print(words.removed(name));
      })(flags),
    );
}

async function list({ client, agent, words }: Setting): Promise<void> {
  const { servers, problems } = unwrap(await client.query("mcp.list", { agent }));
  for (const problem of problems) remark(oneLine(problem), "yellow");
  const rows = servers.map(({ name, address, state, detail = "" }) => [
    name,
    address,
    state === "off" ? words.off : detail,
  ]);
  if (rows.length === 0) print(words.noServers);
  else printTable(words.serverColumns, rows);
  if (servers.some(({ state }) => state === "needs_approval")) remark(words.toApprove("mcp"));
}

async function test(name: string, { client, agent, words }: Setting): Promise<void> {
  const { tools, detail = "" } = unwrap(
    await client.submit("mcp.test", { agent, name, workspace: process.cwd() }),
  );
  if (!tools) throw new FloeError("mcp_failed", `${name}: ${detail}`);
  const rows = tools.map((tool) => [
    tool.name,
    tool.problem ?? (tool.isReadOnly ? words.readOnly : ""),
  ]);
  printTable(words.toolColumns, rows);
}

async function approve(flags: ApproveFlags, { client, agent, words }: Setting): Promise<void> {
  const { servers } = unwrap(await client.query("mcp.list", { agent }));
  const waiting = servers
    .filter(({ state }) => state === "needs_approval")
    .map(({ name, definition }) => ({
      shown: definition,
      approve: () => client.submit("mcp.approve", { agent, name, definition }).then(unwrap),
    }));
  await approveEach(waiting, flags, words);
}
