// Which paths of the data root are documents. Nothing else is sent, and nothing else is accepted.
import { type AgentRef, ID } from "../../../protocol/agent-ref.ts";

export const SOUL = "/SOUL.md";
const PROJECT_CONFIG = ".project_config.toml";
const MAX_DEPTH = 24;
const MAX_NAME_BYTES = 255;
const MAX_PATH_LENGTH = 900;

/** Secrets, caches, and what tools and file managers leave behind. */
const STAYS =
  /^(\.vault\.toml|\.git|node_modules|__pycache__|\.venv|\.DS_Store|thumbs\.db|desktop\.ini|\.floe-.*\.tmp)$/i;
/** A benchmark's results name conversations and snapshots of the device that ran it. */
const RESULTS = /^(\..*|scoreboard\.yaml)$/i;

export const AREAS = ["agent_state", "knowledge", "benchmarks"] as const;

export type Address =
  | { kind: "soul" }
  /** One part of a project's configuration, named as if that file were a folder. */
  | { kind: "setting"; projectId: string; part: string }
  | ({ kind: "file"; area: (typeof AREAS)[number]; inner: string } & AgentRef);

export function addressOf(path: string): Address | undefined {
  if (path === SOUL) return { kind: "soul" };
  if (!isPortable(path)) return undefined;
  const [, projectId = "", folder, ...rest] = path.split("/");
  if (!ID.test(projectId) || `/${projectId}` === SOUL) return undefined;
  if (folder === PROJECT_CONFIG) return { kind: "setting", projectId, part: rest.join("/") };

  const [agentId = "", name, ...names] = rest;
  const area = AREAS.find((one) => one === name);
  if (folder !== "agents" || !ID.test(agentId) || !area || names.length === 0) return undefined;
  if (staysHere(area, names)) return undefined;
  return { kind: "file", projectId, agentId, area, inner: names.join("/") };
}

/** Whether what lies at these names within an area is meant to stay on its device. */
export function staysHere(area: string, names: string[]): boolean {
  if (area === "knowledge") return !/^[^./]+\.json$/.test(names.join("/"));
  const isResult = area === "benchmarks" && RESULTS.test(names[1] ?? "");
  return isResult || names.some((name) => STAYS.test(name));
}

/** It means the same, and can be stored, in a browser and on any disk. */
export function isPortable(path: string): boolean {
  const [first, ...names] = path.split("/");
  const isPlain = (name: string): boolean =>
    !/^\.{0,2}$|[\\\p{Cc}\p{Cs}]/u.test(name) &&
    new TextEncoder().encode(name).length <= MAX_NAME_BYTES;
  const isShort = path.length <= MAX_PATH_LENGTH && names.length <= MAX_DEPTH;
  return first === "" && isShort && names.every(isPlain);
}

/** A quick test for a watcher. It also passes a project's configuration, and paths that cannot sync. */
export function mayBeDocument(path: string): boolean {
  const [, projectId = "", folder, , area = "", ...names] = path.split("/");
  if (!ID.test(projectId)) return false;
  if (path === SOUL || folder === PROJECT_CONFIG) return true;
  const isInArea = folder === "agents" && AREAS.some((one) => one === area);
  return isInArea && names.length > 0 && !staysHere(area, names);
}
