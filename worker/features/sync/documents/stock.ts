// The files that Floe gives an agent unasked. Untouched, they yield to any other version.
import type { FeatureHost, Stock } from "../../../feature.ts";
import { agentConfigPath, allAgents, stockConfig } from "../../../state/agent.ts";
import { isSameBytes } from "../../../state/file-tree.ts";
import { agentDirectory, type AgentRef } from "../../../state/layout.ts";
import { encodeText } from "../../../state/text.ts";
import { addressOf } from "./paths.ts";

export class Defaults {
  readonly #byAgent = new Map<string, Map<string, Uint8Array>>();

  constructor(private readonly host: FeatureHost) {}

  async include(path: string, bytes: Uint8Array): Promise<boolean> {
    const agent = addressOf(path);
    if (bytes.length === 0) return true;
    if (agent?.kind !== "file") return false;
    const given =
      this.#byAgent.get(agentDirectory(agent)) ??
      new Map([
        [agentConfigPath(agent), encodeText(stockConfig(agent))],
        ...(await this.#stockOf(agent)).flatMap(({ files }) => [...files]),
      ]);
    this.#byAgent.set(agentDirectory(agent), given);
    return isSameBytes(given.get(path), bytes);
  }

  /** Those that the person has deleted, which a new device must not bring back. */
  async deleted(): Promise<[path: string, bytes: Uint8Array][]> {
    const missing: [string, Uint8Array][] = [];
    for (const agent of await allAgents(this.host.files)) {
      const given = (await this.#stockOf(agent)).filter(({ wasGiven }) => wasGiven);
      for (const [path, bytes] of given.flatMap(({ files }) => [...files])) {
        if (addressOf(path) && !(await this.host.files.stat(path))) missing.push([path, bytes]);
      }
    }
    return missing;
  }

  async #stockOf({ projectId, agentId }: AgentRef): Promise<Stock[]> {
    const asked = this.host.features.map(async (one) => one.stock?.({ projectId, agentId }));
    return (await Promise.all(asked)).filter((stock) => stock !== undefined);
  }
}
