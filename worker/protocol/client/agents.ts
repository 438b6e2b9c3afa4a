import { z } from "zod";
import type { AgentRef } from "../agent-ref.ts";
import { bytes, name, session } from "./fields.ts";
import { takes } from "./operation.ts";
import { id, inProject } from "./place.ts";

export const agentRef = z.object({ projectId: id, agentId: id });
export const ofAgent = z.object({ agent: agentRef });

/** A change without a value removes the key, which then takes its default. */
const configChange = z.object({
  path: z.array(z.union([z.string(), z.int().min(0)])).min(1),
  value: z.unknown().optional(),
});
export type ConfigChange = z.infer<typeof configChange>;

const changes = z.array(configChange).max(200);
const text = z.string().max(100_000, "The text has more than 100,000 characters.");
const snapshotName = z.string().regex(/^[^/\\]{1,200}$/, "A snapshot's name holds no slash.");

export interface AgentView extends AgentRef {
  name: string;
  description: string;
  version: number;
  /** The runtime that its new conversations start on, if it names one. */
  runtime?: string;
  /** Why system_config.yaml cannot be read. */
  problem?: string;
}

export interface ProjectView {
  projectId: string;
  name: string;
}

export interface Snapshot {
  /** Its file's name without `.tar.gz`, such as `v3`. */
  name: string;
  size: number;
  savedAt: number;
}

/** What a new conversation in an empty workspace would start with. Tokens are estimated. */
export interface AgentPreview {
  prompt: string;
  promptTokens: number;
  /** Without the tools of MCP servers that are not connected. */
  toolTokens: number;
  /** The built-in tools that there are, whether or not the agent is offered them. */
  builtin: { name: string; description: string }[];
}

export interface ConfigView {
  /** What the file holds. */
  written: Record<string, unknown>;
  /** What a key is when it is left out. */
  defaults: Record<string, unknown>;
  problem?: string;
  /** One message for each key that Floe does not know. */
  ignored?: string[];
}

export const agentCommands = {
  /** The id is made from the name unless given. A copy has no vault and no conversations. */
  "agent.create": takes(
    inProject.extend({
      name,
      agentId: id.optional(),
      copyOf: agentRef.optional(),
      snapshot: bytes.optional(),
    }),
  ).returns<AgentView>(),
  /** Sets keys of system_config.yaml and keeps its comments. A wrong value is refused. */
  "agent.configure": takes(ofAgent.extend({ changes })).returns(),
  /** Removes its files, vault, snapshots and conversations. Fails with `busy` while it works. */
  "agent.delete": takes(ofAgent).returns(),

  /** A copy has the models, rules and agents, but no vaults and no conversations. */
  /** Its id is `project`, since a page adds the `projectId` that it shows to every input. */
  "project.create": takes(
    z.object({ name, project: id.optional(), copyOf: id.optional() }),
  ).returns<ProjectView>(),
  "project.rename": takes(z.object({ project: id, name })).returns(),
  "project.delete": takes(z.object({ project: id })).returns(),
  /** The data root's SOUL.md. */
  "soul.set": takes(z.object({ text })).returns(),

  /** Saves the agent as it is now, and returns the snapshot's name. */
  "snapshot.create": takes(ofAgent).returns<string>(),
  /** Replaces all but the vault. Returns the snapshot of what it replaced. */
  "snapshot.import": takes(ofAgent.extend({ bytes })).returns<string>(),
  /** Likewise, from one of the agent's own. `keepsNotes` spares memory and schedules. */
  "snapshot.restore": takes(
    ofAgent.extend({ name: snapshotName, keepsNotes: z.boolean().optional() }),
  ).returns<string>(),
  "snapshot.delete": takes(ofAgent.extend({ name: snapshotName })).returns(),

  /** Changes a conversation's overrides, or replaces them with the YAML in `text`. */
  "session.configure": takes(
    z.object({ sessionId: z.string(), changes: changes.optional(), text: text.optional() }),
  ).returns(),
  /** Takes up the agent's prompt and tools as they are now, and keeps the history. */
  "session.refresh": takes(session).returns(),
};

export const agentQueries = {
  "agent.list": takes(inProject).returns<AgentView[]>(),
  "agent.config": takes(ofAgent).returns<ConfigView>(),
  "agent.preview": takes(ofAgent).returns<AgentPreview>(),
  "project.list": takes(z.object({})).returns<ProjectView[]>(),
  "soul.get": takes(z.object({})).returns<string>(),
  "snapshot.list": takes(ofAgent).returns<Snapshot[]>(),
  /** A .tar.gz of the named snapshot, or else of the agent as it is now. */
  "snapshot.export": takes(ofAgent.extend({ name: snapshotName.optional() })).returns<Uint8Array>(),
  /** A conversation's overrides, with its agent's settings as the defaults. */
  "session.config": takes(session).returns<ConfigView>(),
};
