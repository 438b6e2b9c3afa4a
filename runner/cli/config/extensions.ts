// What the commands on an agent's MCP servers, hooks, tools and files share.
import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { type AgentRef, decodeText } from "../../../worker/index.ts";
import type { Client } from "../../../worker/protocol/client/index.ts";
import { FloeError } from "../../../worker/protocol/failure.ts";
import { onDisk } from "../../node/disk-error.ts";
import { placeOf, withLocalEngine } from "../../node/engine.ts";
import { readPipedText } from "../input.ts";
import type { PlaceFlags } from "../options.ts";
import { print } from "../print.ts";
import { spelledOut } from "../printable.ts";
import { hasKeyboard, readTypedLine } from "../run/keyboard.ts";
import { type Words, wordsFor } from "../words/index.ts";

export type ApproveFlags = PlaceFlags & { yes?: boolean };

export interface Setting {
  client: Client;
  agent: AgentRef;
  words: Words["extensions"];
}

export function agentOf(flags: PlaceFlags): AgentRef {
  const { projectId, agentId } = placeOf(flags);
  return { projectId, agentId };
}

/** Takes no lock, since the work may wait for a server or for the person. */
export async function withEngine(
  flags: PlaceFlags,
  work: (setting: Setting) => Promise<void>,
): Promise<void> {
  const place = placeOf(flags);
  const { extensions: words } = await wordsFor(place.root);
  await withLocalEngine(place, (client) => work({ client, agent: agentOf(flags), words }));
}

/** `-` is stdin. */
export async function readSource(file: string): Promise<{ text: string; file?: string }> {
  if (file === "-") return { text: await readPipedText() };
  return { text: decodeText(await onDisk(file, () => readFile(file))), file };
}

export function withYesOption(command: Command): Command {
  return command.option("--yes", "approve them all without asking");
}

/** Shows each whole, and asks. */
export async function approveEach(
  waiting: { shown: string; approve(): Promise<unknown> }[],
  { yes }: ApproveFlags,
  words: Setting["words"],
): Promise<void> {
  if (waiting.length === 0) print(words.nothingWaits);
  for (const one of waiting) {
    print(spelledOut(one.shown));
    if (!yes && !(await agrees(words))) continue;
    await one.approve();
    print(words.approved);
  }
}

async function agrees(words: Setting["words"]): Promise<boolean> {
  if (!hasKeyboard()) throw new FloeError("bad_input", words.nobodyToAsk);
  process.stderr.write(words.question);
  return /^\s*y(es)?\s*$/i.test((await readTypedLine()) ?? "");
}
