import type { FeatureHost } from "../../../../feature.ts";
import type { FileInfo, Files } from "../../../../ports.ts";
import { attempt } from "../../../../protocol/failure.ts";
import { agentIds, projectIds } from "../../../../state/agent.ts";
import { agentDirectory, type AgentRef } from "../../../../state/layout.ts";
import { readProjectConfig } from "../../../../state/project-config.ts";
import { addressOf, AREAS, isPortable, SOUL, staysHere } from "../paths.ts";
import { filePlace } from "./file.ts";
import type { Place } from "./place.ts";
import { partsIn, settingPath, settingPlace } from "./setting.ts";

/** Nothing for a path that is no document. */
export function placeOf(host: FeatureHost, path: string): Place | undefined {
  const address = addressOf(path);
  if (!address) return undefined;
  if (address.kind === "setting") return settingPlace(host.files, address.projectId, address.part);
  if (address.kind === "soul" || address.area !== "agent_state") return filePlace(host, path);
  const { projectId, agentId, inner } = address;
  return filePlace(host, path, { projectId, agentId, inner });
}

/** Every path that may be a document of this device, with what a listing says of it. */
export async function listCopies(files: Files): Promise<Map<string, FileInfo | undefined>> {
  const found = new Map([[SOUL, await files.stat(SOUL)]]);
  for (const projectId of await projectIds(files)) {
    for (const path of await settingsOf(files, projectId)) found.set(path, undefined);
    for (const agentId of await agentIds(files, projectId)) {
      for (const area of AREAS) {
        const listed = await filesIn(files, { projectId, agentId }, area);
        for (const [path, info] of listed) found.set(path, info);
      }
    }
  }
  return found;
}

/** Of a file that cannot be read, the parts that every project has, so that the fault is shown. */
export async function settingsOf(files: Files, projectId: string): Promise<string[]> {
  const config = await attempt(() => readProjectConfig(files, projectId));
  const parts = config.ok ? partsIn(config.value) : ["name"];
  return parts.map((part) => settingPath(projectId, part));
}

/** A folder whose path cannot sync is listed in the place of what it holds. */
export async function filesIn(
  files: Files,
  agent: AgentRef,
  area: string,
): Promise<[path: string, info: FileInfo][]> {
  const root = `${agentDirectory(agent)}/${area}`;
  async function visit(names: string[]): Promise<[string, FileInfo][]> {
    const folder = [root, ...names].join("/");
    // A folder may go while it is being listed. What it held is then looked at file by file.
    const listed = await attempt(() => files.list(folder));
    const lists = (listed.ok ? listed.value : []).map(async ({ name, ...info }) => {
      const path = `${folder}/${name}`;
      if (staysHere(area, [...names, name])) return [];
      const isEntered = info.kind === "directory" && isPortable(path);
      return isEntered ? visit([...names, name]) : [[path, info] as [string, FileInfo]];
    });
    return (await Promise.all(lists)).flat();
  }
  return visit([]);
}
