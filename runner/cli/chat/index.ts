import { homedir } from "node:os";
import { type Command, Option } from "commander";
import { version } from "../../../package.json";
import { attempt, FloeError, unwrap } from "../../../worker/protocol/failure.ts";
import type { SessionSummary } from "../../../worker/protocol/summary.ts";
import { endWork } from "../../node/end-work.ts";
import { type Place, placeOf } from "../../node/engine.ts";
import {
  existingFolder,
  noModelIn,
  settingsOf,
  workspaceOf,
} from "../../node/open-conversation.ts";
import { readCatalogue } from "../../node/traces/catalogue.ts";
import { oneLine } from "../printable.ts";
import { readGoal } from "../run/goal.ts";
import { findSettled, type SessionFlags, withSessionOptions } from "../run/open.ts";
import { abortOnSignals } from "../signals.ts";
import { paint } from "../text.ts";
import { wordsFor } from "../words/index.ts";
import { Chat } from "./chat.ts";
import { conversationsAmong, isNamed } from "./commands/sessions.ts";
import { complete } from "./complete.ts";
import { converse } from "./converse.ts";
import { ChatEngine } from "./engine.ts";
import { setUpModel } from "./setup.ts";
import { History, historyPath } from "./terminal/history.ts";
import { InteractiveTerminal } from "./terminal/interactive.ts";
import { PipedTerminal } from "./terminal/piped.ts";
import type { Owner } from "./terminal/terminal.ts";
import { activityOf, SPIN_MS, statusOf } from "./view/status.ts";

type Flags = SessionFlags & { message?: string; session?: string; goal?: string | true };

export function define(command: Command): void {
  command
    .argument("[message...]", "the first message; the same as -m")
    .option("-m, --message <text>", "the first message")
    .addOption(
      new Option(
        "-s, --session <name>",
        "go on with the session of this name, or start it",
      ).conflicts("resume"),
    );
  withSessionOptions(command, "a new session asks before it writes").action(run);
}

async function run(operands: string[], flags: Flags): Promise<void> {
  const place = placeOf(flags);
  const words = await wordsFor(place.root);
  const first = firstInput(operands, flags);
  const workspace = await existingFolder(flags.workspace ?? ".");
  const history = await History.load(historyPath(place.root));
  const found = await findWanted(place, workspace, flags);
  const engine = new ChatEngine(place, flags.confine || found?.settings.confined);
  await engine.open();

  const hasScreen = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== "dumb";
  const terminal = hasScreen
    ? new InteractiveTerminal(
        ownerOf(() => chat),
        history,
        words.chat,
      )
    : new PipedTerminal();
  const chat: Chat = new Chat(engine, terminal, words, place, workspace);
  const spinner = setInterval(() => {
    if (chat.summary?.task || chat.errand.label) terminal.refresh();
  }, SPIN_MS);
  abortOnSignals().addEventListener("abort", () => {
    if (!engine.isAttached || !hasScreen) chat.interrupt();
    terminal.end();
  });
  engine.onMoved = (failure) => void rejoin(chat, failure?.message);

  try {
    await begin(chat, flags, found);
    await converse(chat, first);
    await takeLeave(chat);
  } finally {
    clearInterval(spinner);
    await terminal.close();
    await engine.close();
  }
  // A title may still be on its way, and is not worth the wait.
  process.exit();
}

function firstInput(operands: string[], flags: Flags): string | undefined {
  const goal = flags.goal === undefined ? undefined : readGoal(flags.goal);
  const text = [goal?.words ?? [], flags.message ?? [], operands].flat().join(" ");
  if (goal && !text) throw new FloeError("bad_input", "Give the goal with -m.");
  const budget = goal?.budget ? `${goal.budget / 1000}k ` : "";
  return goal ? `/goal ${budget}${text}` : text || undefined;
}

function ownerOf(current: () => Chat): Owner {
  return {
    live: (columns) => ({ above: activityOf(current(), columns), below: statusOf(current()) }),
    complete: (before) => complete(current(), before),
    interrupt: () => current().interrupt(),
    leave: () => void current().errand.stop(),
    recall() {
      const { client, sessionId, summary } = current();
      const id = summary?.queue?.at(-1)?.id;
      if (id === undefined || sessionId === undefined) return undefined;
      return client
        .submit("queue.recall", { sessionId, id })
        .then((one) => (one.ok ? one.value : ""));
    },
  };
}

/** The session to go on with. It decides whether the engine confines, so none is open yet. */
async function findWanted(
  { root, projectId }: Place,
  workspace: string,
  flags: Flags,
): Promise<SessionSummary | undefined> {
  const { resume, session: title } = flags;
  if (resume) return findSettled(root, flags, resume);
  if (!title) return undefined;
  const { sessions } = await readCatalogue(root);
  return conversationsAmong(sessions, projectId, workspace).find((one) => isNamed(one, title));
}

async function begin(chat: Chat, flags: Flags, found?: SessionSummary): Promise<void> {
  const { client, terminal, place } = chat;
  const words = chat.words.chat;
  const { session: title } = flags;
  const folder = found ? await workspaceOf(place.root, found, flags) : chat.workspace;
  if (terminal.isInteractive) {
    const shown = oneLine(
      folder.startsWith(`${homedir()}/`) ? folder.replace(homedir(), "~") : folder,
    );
    const engine = chat.engine.isAttached ? ` · ${words.status.attached}` : "";
    terminal.print([
      `${paint(`Floe ${version}`, "bold")} ${shown}${engine}`,
      paint(words.welcome, "dim"),
    ]);
  }

  if (found) await chat.enter(found);
  else {
    const { thinking_level, ...defaults } = unwrap(await client.query("session.defaults", {}));
    const all = unwrap(await client.query("model.list", {}));
    const usual = defaults.model ?? all.find(({ isDefault }) => isDefault) ?? all[0];
    const model = usual && { provider: usual.provider, model_id: usual.model_id };
    chat.draft = { model, thinking_level, approval_mode: "read-only", title };
    if (!model && terminal.isInteractive) {
      chat.say(words.setup.intro);
      chat.draft.model = await setUpModel(chat);
    }
    if (!chat.draft.model) throw new FloeError("model_missing", noModelIn(place));
  }
  const choices = { ...flags, approvalMode: flags.approve, thinkingLevel: flags.thinking };
  const asked = Object.entries<unknown>(await settingsOf(client, choices)).filter(
    ([, value]) => value,
  );
  if (asked.length > 0) await chat.update(Object.fromEntries(asked));
}

async function rejoin(chat: Chat, problem?: string): Promise<void> {
  const { sessionId, approvals } = chat;
  if (!problem && sessionId !== undefined) {
    await chat.client.query("session.list", {});
    const attended = await attempt(() => chat.attend(sessionId));
    if (!attended.ok) chat.say(attended.error.message, "red");
  }
  chat.say(problem ?? chat.words.chat.holderEnded, "yellow");
  if (problem) {
    chat.terminal.end();
    return;
  }
  // An answer that was given in between reached nobody.
  approvals.forget();
  approvals.review(chat.following?.steps ?? []);
}

/** A holder goes on with the task. The chat's own engine cannot. */
async function takeLeave(chat: Chat): Promise<void> {
  const { client, summary, engine, terminal } = chat;
  if (!summary) return;
  const sessionId = summary.id;
  if (!engine.isAttached) await endWork(client, sessionId);
  if (!terminal.isInteractive) return;
  const words = chat.words.chat;
  const goesOn = engine.isAttached && summary.task ? `${words.goesOn}\n` : "";
  const command = `floe chat --resume ${sessionId.slice(-8)}`;
  chat.say(goesOn + words.comeBack(command), "dim");
}
