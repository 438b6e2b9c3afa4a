import type { Command } from "commander";
import { dataRoot } from "../node/data-root.ts";
import { type Device, Devices } from "../pair/devices.ts";
import { openHome } from "../pair/home.ts";
import { type PlaceFlags, withRootOption } from "./options.ts";
import { formatTime, print, printJson, printTable } from "./print.ts";
import { type Words, wordsFor } from "./words/index.ts";

const SHORT_ID = 8;

export function define(command: Command): void {
  withRootOption(command);
  async function open(): Promise<{ devices: Devices; words: Words["devices"] }> {
    const home = await openHome(dataRoot(command.opts<PlaceFlags>().root));
    return { devices: new Devices(home.devices), words: (await wordsFor(home.root)).devices };
  }

  command
    .command("list", { isDefault: true })
    .description("list the paired devices")
    .option("--json", "print them as JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const { devices, words } = await open();
      const paired = (await devices.list()).filter((device) => !device.isRevoked);
      if (json) printJson(paired.map(jsonOf));
      else if (paired.length === 0) print(words.none);
      else printTable(words.columns, paired.map(rowOf));
    });

  command
    .command("rename <device> <name>")
    .description("rename a device, given by its id or its name")
    .action(async (given: string, name: string) => {
      const { devices, words } = await open();
      const device = await devices.find(given);
      await devices.rename(device.id, name);
      print(words.renamed(device.name));
    });

  command
    .command("revoke <device>")
    .description("shut a device out, and stop its commands")
    .action(async (given: string) => {
      const { devices, words } = await open();
      const device = await devices.find(given);
      await devices.revoke(device.id);
      print(words.revoked(device.name));
    });
}

function jsonOf({ id, name, rights, pairedAt, lastSeenAt }: Device): object {
  const [paired_at, last_seen_at] = [pairedAt, lastSeenAt].map((at) => new Date(at).toISOString());
  return { id, name, rights, paired_at, last_seen_at };
}

function rowOf({ id, name, rights, lastSeenAt }: Device): string[] {
  return [id.slice(0, SHORT_ID), name, rights.join(", "), formatTime(lastSeenAt)];
}
