// "Make this a rule": feedback on a reply becomes a change to AGENTS.md, once the person has seen it.
import type { FeatureHost, LiveSession } from "../../../feature.ts";
import type { Files } from "../../../ports.ts";
import { MAX_RULE_LENGTH, type Rule } from "../../../protocol/client/optimise.ts";
import { digestOf } from "../../../protocol/digest.ts";
import type { SideUsage } from "../../../protocol/events.ts";
import { FloeError } from "../../../protocol/failure.ts";
import type { AgentChange } from "../../../protocol/optimising.ts";
import { sequenceOf } from "../../../protocol/transcript-items.ts";
import { expectAgent } from "../../../state/agent.ts";
import { type AgentRef, agentStateDirectory } from "../../../state/layout.ts";
import { decodeText } from "../../../state/text.ts";
import { decodeExactly } from "../../../state/encoding.ts";
import { tailOf } from "../../../tools/output.ts";
import { replaceText } from "../../../tools/replace.ts";
import { ask } from "../ask.ts";
import { describeEdit, type Edit, INSTRUCTIONS } from "./edits.ts";
import { itemsOf, retell } from "./evidence.ts";
import prompt from "./rule.md?raw";
import { commitVersion, nextVersion } from "./versions.ts";

const QUOTED_LENGTH = 8000;

type Wording = Omit<Rule, "base">;

/** The agent's own, also from a session that ran on a frozen copy. */
async function readInstructions(
  files: Files,
  { projectId, agentId }: AgentRef,
): Promise<Uint8Array> {
  const path = `${agentStateDirectory({ projectId, agentId })}/${INSTRUCTIONS}`;
  return (await files.stat(path)) ? files.read(path) : new Uint8Array();
}

/** Keeps the file's encoding and line ends. */
function withRule(before: Uint8Array, { text: rule, replaces }: Wording): Edit {
  const { text, encode } = decodeExactly(before, decodeText(before));
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const gap = !/\S/.test(text) ? "" : lineEnd.repeat(text.endsWith("\n") ? 1 : 2);
  const after = replaces
    ? replaceText(text, { old_string: replaces, new_string: rule })
    : text + gap + `${rule}\n`.replace(/\r?\n/g, lineEnd);
  return { path: INSTRUCTIONS, before, after: encode(after) };
}

async function askForWording(
  { models, clock }: FeatureHost,
  session: LiveSession,
  { at, feedback, instructions }: { at: number; feedback: string; instructions: string },
): Promise<Wording> {
  const { settings, projectId } = session.journal.summary;
  const items = (await itemsOf(session)).filter((item) => sequenceOf(item) <= at);
  const opening = items.findLastIndex((item) => item.kind === "user" && item.opensTask);
  const exchange = tailOf(retell(items.slice(Math.max(0, opening))), QUOTED_LENGTH);
  const question = `# AGENTS.md\n${instructions}\n\n# Conversation\n${exchange}\n\n# Feedback\n${feedback}`;

  const model = await models.open(settings.model, projectId);
  const onUsage = (usage: SideUsage): Promise<void> =>
    session.record({ ...usage, purpose: "rule" });
  const asking = { model, clock, stopped: session.closing, onUsage };
  const answer = await ask(asking, prompt, question, "The model");
  const tagged = (tag: string): string | undefined =>
    new RegExp(`.*\\[${tag}\\](.*?)\\[/${tag}\\]`, "s").exec(answer)?.[1]?.trim();
  const [text, passage] = [tagged("rule"), tagged("replaces")];
  if (!text || text.length > MAX_RULE_LENGTH) {
    throw new FloeError("no_rule", "The model gave no rule. Try again, or use your own words.");
  }
  const isThereOnce = passage && instructions.split(passage).length === 2;
  return { text, replaces: isThereOnce ? passage : undefined };
}

export async function proposeRule(
  host: FeatureHost,
  asked: { sessionId: string; at: number; feedback: string; verbatim: boolean },
): Promise<{ rule: Rule; change: AgentChange }> {
  const session = host.sessions.get(asked.sessionId);
  const before = await readInstructions(host.files, session.journal.summary);
  const instructions = decodeText(before);
  if (instructions.includes("\0")) {
    throw new FloeError(
      "encoding",
      `${INSTRUCTIONS} holds NUL bytes. Save it as plain text first.`,
    );
  }
  const wording: Wording = asked.verbatim
    ? { text: asked.feedback }
    : await askForWording(host, session, { ...asked, instructions });
  if (instructions.split("\n").includes(wording.text) || wording.text === wording.replaces) {
    throw new FloeError("no_rule", "The agent's instructions already say this.");
  }
  const rule = { ...wording, base: await digestOf(before) };
  return { rule, change: describeEdit(withRule(before, rule)) };
}

export async function acceptRule(host: FeatureHost, agent: AgentRef, rule: Rule): Promise<number> {
  await expectAgent(host.files, agent);
  const before = await readInstructions(host.files, agent);
  if ((await digestOf(before)) !== rule.base) {
    throw new FloeError("conflict", `${INSTRUCTIONS} has changed since. Propose the rule again.`);
  }
  const version = await nextVersion(host.files, agent);
  await commitVersion(host, agent, [withRule(before, rule)], version);
  return version;
}
