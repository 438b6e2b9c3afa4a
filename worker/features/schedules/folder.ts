// The schedule files of a project's agents.
import type { Files } from "../../ports.ts";
import type { ScheduleAddress } from "../../protocol/client/schedules.ts";
import { attempt, type Result } from "../../protocol/failure.ts";
import { agentIds } from "../../state/agent.ts";
import { configError } from "../../state/config-error.ts";
import { agentStateDirectory } from "../../state/layout.ts";
import { readOptionalText } from "../../state/optional-text.ts";
import { decodeText, encodeText } from "../../state/text.ts";
import { parseToml } from "../../state/toml-file.ts";
import type { Runnable } from "../../state/trust.ts";
import type { Schedule } from "./format.ts";

export const MAX_FILE_BYTES = 64 * 1024;

export class ScheduleFolder {
  constructor(
    private readonly files: Files,
    readonly projectId: string,
  ) {}

  pathOf({ agentId, name }: ScheduleAddress): string {
    return `${this.#directoryOf(agentId)}/${name}.toml`;
  }

  agents(): Promise<string[]> {
    return agentIds(this.files, this.projectId);
  }

  async namesOf(agentId: string): Promise<string[]> {
    const directory = this.#directoryOf(agentId);
    if ((await this.files.stat(directory))?.kind !== "directory") return [];
    const entries = await this.files.list(directory);
    return entries
      .filter(({ kind }) => kind === "file")
      .flatMap(({ name }) => nameIn(name) ?? [])
      .sort();
  }

  async addresses(): Promise<ScheduleAddress[]> {
    const lists = (await this.agents()).map(async (agentId) =>
      (await this.namesOf(agentId)).map((name) => ({ agentId, name })),
    );
    return (await Promise.all(lists)).flat();
  }

  read(address: ScheduleAddress): Promise<Result<Schedule>> {
    return attempt(async () => {
      // Time zones are no part of starting an engine that has no schedule.
      const { parseSchedule } = await import("./format.ts");
      return parseSchedule(await this.#text(address), `${address.name}.toml`);
    });
  }

  /** Whatever the file holds, right or wrong. */
  async table(address: ScheduleAddress): Promise<Record<string, unknown>> {
    const table = await attempt(async () => parseToml(await this.#text(address), ""));
    return table.ok ? table.value : {};
  }

  async runnables(): Promise<Runnable[]> {
    const all = (await this.addresses()).map(async (address) => {
      const read = await this.read(address);
      return read.ok ? [runnableOf(address, read.value)] : [];
    });
    return (await Promise.all(all)).flat();
  }

  async #text(address: ScheduleAddress): Promise<string> {
    const path = this.pathOf(address);
    const { size = 0 } = (await this.files.stat(path)) ?? {};
    if (size <= MAX_FILE_BYTES) return readOptionalText(this.files, path);
    throw configError({ file: `${address.name}.toml` }, "the file is larger than 64 KiB.");
  }

  #directoryOf(agentId: string): string {
    return `${agentStateDirectory({ projectId: this.projectId, agentId })}/schedule`;
  }
}

export function keyOf({ agentId, name }: ScheduleAddress): string {
  return `${agentId}/${name}`;
}

export function runnableOf(address: ScheduleAddress, { fields }: Schedule): Runnable {
  return { key: keyOf(address), content: JSON.stringify(fields) };
}

/** `path` is relative to the agent's folder. */
export async function runnablesInFile(
  agentId: string,
  path: string,
  text: string,
): Promise<Runnable[]> {
  const name = path.startsWith("schedule/") && nameIn(path.slice("schedule/".length));
  if (!name) return [];
  const { parseSchedule } = await import("./format.ts");
  return [runnableOf({ agentId, name }, parseSchedule(decodeText(encodeText(text)), path))];
}

function nameIn(fileName: string): string | undefined {
  return /^([^./][^/]*)\.toml$/.exec(fileName)?.[1];
}
