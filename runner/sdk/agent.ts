import type { Ground, Model, Runtime } from "../../worker/index.ts";
import type { Client } from "../../worker/protocol/client/index.ts";
import type { Installation, SkillList } from "../../worker/protocol/client/skills.ts";
import { FloeError, type Result, unwrap } from "../../worker/protocol/failure.ts";
import type { ApprovalMode, ThinkingLevel } from "../../worker/protocol/settings.ts";
import { isConversation, type SessionSummary } from "../../worker/protocol/summary.ts";
import type { Conversation } from "../node/conversation.ts";
import {
  type Parts,
  type Place,
  placeOf,
  realWorkspace,
  startLocalEngine,
  withLocalEngine,
} from "../node/engine.ts";
import { type Choices, createConversation, resumeConversation } from "../node/open-conversation.ts";
import { readSkillSource } from "../node/skill-source.ts";
import { readCatalogue } from "../node/traces/catalogue.ts";
import { type CustomTool, toEngineTools } from "./custom-tool.ts";
import { Session } from "./session.ts";

export interface AgentOptions {
  /** The data root: `FLOE_HOME`, or else `~/.floe/data`. */
  root?: string;
  projectId?: string;
  agentId?: string;
  /** Offered beside the built-in tools. One with the name of a built-in tool replaces it. */
  tools?: CustomTool[];
  /** Used in place of the project's default model. */
  model?: Model;
  /** Where a session's tools work, in place of this machine's shell and disk. */
  runtime?: (ground: Ground) => Runtime;
}

export interface SessionOptions {
  /** Without it, the session gets an empty folder in the data root. */
  workspaceDir?: string;
  provider?: string;
  modelId?: string;
  thinkingLevel?: ThinkingLevel;
  /** Which calls `approve` is asked about. By default, all. */
  approvalMode?: ApprovalMode;
  /** Keeps the built-in tools inside the session's folders, with bubblewrap on Linux. */
  confine?: boolean;
}

export class Agent {
  readonly #place: Place;
  readonly #parts: Parts;

  constructor(place: Place, parts: Parts) {
    this.#place = place;
    this.#parts = parts;
  }

  async createSession(options: SessionOptions = {}): Promise<Session> {
    return this.#sessionOf(await createConversation(this.#place, choicesOf(options), this.#parts));
  }

  /** Fails with `busy` while the session is open elsewhere. Nothing runs until `run` is called. */
  async resumeSession(options: SessionOptions & { sessionId: string }): Promise<Session> {
    const { sessionId } = options;
    if (!(await this.listSessions()).some(({ id }) => id === sessionId)) {
      throw new FloeError("no_session", `${this.#place.agentId} has no session ${sessionId}.`);
    }
    const { root } = this.#place;
    const resumed = await resumeConversation(root, sessionId, choicesOf(options), this.#parts);
    return this.#sessionOf(resumed.conversation);
  }

  /** The most recently active first. Subagents and a benchmark's runs are left out. */
  async listSessions(): Promise<SessionSummary[]> {
    const { root, projectId, agentId } = this.#place;
    const { sessions } = await readCatalogue(root);
    return sessions.filter(
      (one) => isConversation(one) && one.projectId === projectId && one.agentId === agentId,
    );
  }

  listSkills(): Promise<SkillList> {
    return this.#ask((client) => client.query("skill.list", {}));
  }

  /** `path` is a SKILL.md, a folder or an archive. Without `replace`, an installed skill stays. */
  async installSkills(
    from: { library: string[] } | { path: string } | { url: string },
    { replace = false } = {},
  ): Promise<Installation> {
    const source = "path" in from ? await readSkillSource(from.path) : from;
    return this.#ask((client) => client.submit("skill.install", { source, replace }));
  }

  /** Says whether it was installed. */
  uninstallSkill(name: string): Promise<boolean> {
    return this.#ask((client) => client.submit("skill.uninstall", { name }));
  }

  async #ask<Value>(ask: (client: Client) => Promise<Result<Value>>): Promise<Value> {
    return unwrap(await withLocalEngine(this.#place, ask));
  }

  #sessionOf(conversation: Conversation): Session {
    return new Session(conversation, realWorkspace(this.#place, conversation.summary.workspace));
  }
}

/** Opens an agent, and creates whatever is missing of its files. */
export async function createAgent(options: AgentOptions = {}): Promise<Agent> {
  const { model, runtime, tools = [] } = options;
  const place = placeOf(options);
  const parts = { model, runtime, tools: toEngineTools(tools) };
  await (await startLocalEngine(place)).close();
  return new Agent(place, parts);
}

function choicesOf(options: SessionOptions): Choices {
  const { workspaceDir, approvalMode = "always-ask" } = options;
  return { ...options, workspace: workspaceDir, approvalMode };
}
