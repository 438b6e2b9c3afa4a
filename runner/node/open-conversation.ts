import { realpath } from "node:fs/promises";
import type { Client } from "../../worker/protocol/client/index.ts";
import { FloeError } from "../../worker/protocol/failure.ts";
import type { ModelRef } from "../../worker/protocol/model.ts";
import type { ApprovalMode, ThinkingLevel } from "../../worker/protocol/settings.ts";
import { foldSummary, type SessionSummary } from "../../worker/protocol/summary.ts";
import type { TraceRecord } from "../../worker/protocol/trace.ts";
import { Conversation } from "./conversation.ts";
import { absolutePath } from "./data-root.ts";
import {
  type LocalEngine,
  type Parts,
  type Place,
  realWorkspace,
  startLocalEngine,
} from "./engine.ts";
import { createDiskFiles } from "./files.ts";
import { findModel, type ModelName } from "./find-model.ts";
import { submitAsCaller } from "./resident/callers.ts";
import { readOnlyStore } from "./traces/read-only.ts";
import { DiskTraceStore } from "./traces/store.ts";

export interface Choices extends ModelName {
  /** A folder of this machine. Without one, a new session gets an empty one in the data root. */
  workspace?: string;
  approvalMode?: ApprovalMode;
  thinkingLevel?: ThinkingLevel;
  /** The session stays confined from then on. A holder's engine cannot. */
  confine?: boolean;
}

export async function createConversation(
  place: Place,
  choices: Choices,
  parts: Parts = {},
  holder?: LocalEngine,
): Promise<Conversation> {
  const workspace = choices.workspace && (await existingFolder(choices.workspace));
  const { confine } = choices;
  const engine = holder ?? (await startLocalEngine(place, { ...parts, workspace, confine }));
  const settings = await settingsOf(engine.client, choices);
  const created = await engine.client.submit("session.create", { ...settings, workspace });
  if (created.ok) {
    if (holder) await own(holder.client, created.value.id);
    return new Conversation(engine, created.value);
  }
  await engine.close();
  const { code, message } = created.error;
  throw new FloeError(code, code === "model_missing" ? noModelIn(place) : message);
}

export function noModelIn({ root, projectId }: Place): string {
  const command = "floe config model add --provider NAME --model-id ID";
  return `No model is set up for ${projectId} in ${root}. Add one with: ${command}`;
}

/** Choices that are left out stay as the session had them. Torn lines come as `file:line`. */
export async function resumeConversation(
  root: string,
  sessionId: string,
  choices: Choices,
  parts: Parts = {},
): Promise<{ conversation: Conversation; tornLines: string[] }> {
  const store = new DiskTraceStore(root);
  const trace = await store.claim(sessionId);
  try {
    if (choices.workspace && trace.summary.hasForeignPrompt) {
      await settleIn(await existingFolder(choices.workspace), store, trace.summary);
    }
    const { summary, tornLines } = trace;
    const place = { root, projectId: summary.projectId, agentId: summary.agentId };
    const workspace = await workspaceOf(root, summary, choices);
    // A program's own runtime must say for itself that it confines.
    const confine = choices.confine || (!parts.runtime && summary.settings.confined);
    const engine = await startLocalEngine(place, { ...parts, workspace, confine }, store);
    const conversation = new Conversation(engine, summary);
    const settings = await settingsOf(engine.client, choices);
    await conversation.update({ ...settings, model: settings.model ?? parts.model?.ref });
    return { conversation, tornLines };
  } catch (thrown) {
    store.close();
    throw thrown;
  }
}

/** Likewise, in the engine of the process that holds the data root. */
export async function resumeInHolder(
  holder: LocalEngine,
  root: string,
  sessionId: string,
  choices: Choices,
): Promise<{ conversation: Conversation; tornLines: string[] }> {
  await own(holder.client, sessionId);
  const { store, tornLines } = await readOnlyStore(root, [sessionId]);
  const [summary] = await store.list();
  if (!summary) throw new FloeError("no_session", `There is no session ${sessionId}.`);
  await workspaceOf(root, summary, choices);
  const conversation = new Conversation(holder, summary);
  await conversation.update(await settingsOf(holder.client, choices));
  return { conversation, tornLines };
}

function own(client: Client, sessionId: string): Promise<void> {
  return submitAsCaller(client, "caller.attend", { sessionId, owns: true });
}

/** The session's real folder, which must exist and be the one that was asked for. */
export async function workspaceOf(
  root: string,
  summary: SessionSummary,
  choices: Choices,
): Promise<string> {
  const workspace = await existingFolder(realWorkspace({ ...summary, root }, summary.workspace));
  if (choices.workspace && (await existingFolder(choices.workspace)) !== workspace) {
    throw new FloeError("bad_input", `${summary.id} works in ${workspace}, and cannot be moved.`);
  }
  return workspace;
}

/** For an imported session that no engine has open. */
export async function settleSession(
  root: string,
  sessionId: string,
  workspace: string,
): Promise<SessionSummary> {
  const store = new DiskTraceStore(root);
  try {
    const trace = await store.claim(sessionId);
    await settleIn(await existingFolder(workspace), store, trace.summary);
    return trace.summary;
  } finally {
    store.close();
  }
}

/** An imported session has a new, empty workspace until the person names a folder for it. */
async function settleIn(
  workspace: string,
  store: DiskTraceStore,
  summary: SessionSummary,
): Promise<void> {
  const record: TraceRecord = {
    timestamp: new Date().toISOString(),
    type: "event_msg",
    payload: { type: "workspace_chosen", workspace },
  };
  await store.append(foldSummary(summary, record), [record]);
}

export async function existingFolder(given: string): Promise<string> {
  const path = absolutePath(given);
  const info = await createDiskFiles().stat(path);
  if (info?.kind === "directory") return realpath(path);
  throw new FloeError(
    "bad_input",
    `The workspace ${path} ${info ? "is a file" : "does not exist"}.`,
  );
}

export async function settingsOf(
  client: Client,
  choices: Choices,
): Promise<{ model?: ModelRef; approval_mode?: ApprovalMode; thinking_level?: ThinkingLevel }> {
  return {
    model: await findModel(client, choices),
    approval_mode: choices.approvalMode,
    thinking_level: choices.thinkingLevel,
  };
}
