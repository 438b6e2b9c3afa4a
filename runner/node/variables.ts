import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "dotenv";
import {
  type Files,
  projectIds,
  readOptionalText,
  readProjectConfig,
  type Variables,
} from "../../worker/index.ts";
import { attempt } from "../../worker/protocol/failure.ts";
import { keyVariablesOf } from "../../worker/protocol/key-variables.ts";
import { createDiskFiles } from "./files.ts";

/**
 * The environment, then the `.env` files of `folders` and of the home folder. What those files hold
 * is only looked up, and never enters the environment that commands inherit.
 */
export function createVariables(
  folders: string[],
  env = process.env,
  searchesHome = true,
): Variables {
  const disk = createDiskFiles();
  const paths = [...new Set([...folders, ...(searchesHome ? [homedir()] : [])])].map((folder) =>
    join(folder, ".env"),
  );
  return {
    places: ["the environment", ...paths],
    async get(name) {
      let value = env[name];
      for (const path of paths) {
        if (value?.trim()) break;
        value = existsSync(path) ? parseEnv(await readOptionalText(disk, path))[name] : undefined;
      }
      return value;
    },
  };
}

/**
 * The variables that the models of a data root read their keys from. `knownProjects` stand in
 * where the root cannot be listed.
 */
export async function keyVariablesIn(
  files: Files,
  knownProjects: string[] = [],
): Promise<string[]> {
  const names: string[] = [];
  for (const projectId of await projectIds(files).catch(() => knownProjects)) {
    const config = await attempt(() => readProjectConfig(files, projectId));
    if (config.ok) names.push(...config.value.models.flatMap(keyVariablesOf));
  }
  return names;
}

/** `dotenv` knows `export NAME=…`, but would pass over the same line from cmd or PowerShell. */
function parseEnv(text: string): Partial<Record<string, string>> {
  return parse(text.replace(/^ *set +"(.*)" *$/gim, "$1").replace(/^ *(set +(?!=)|\$env:)/gim, ""));
}
