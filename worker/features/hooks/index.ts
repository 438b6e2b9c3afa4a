import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import type { Judgement } from "../../loop/task.ts";
import type { Hook } from "../../protocol/client/hooks.ts";
import { CONFIG_FILE } from "../../state/agent.ts";
import { notify, standingNotices } from "../../state/notices.ts";
import { trustIn, watchAgents } from "../../state/trust-watch.ts";
import { type Answer, answerOf, faultOf, labelOf } from "./answer.ts";
import { hooksInYaml } from "./config.ts";
import { hookInput } from "./input.ts";
import { matches } from "./matcher.ts";
import { type HookRun, runHook } from "./run.ts";
import { hookSettings, listHooks, readHooks, runnableOf, TRUST_KIND } from "./settings.ts";

/** A task keeps the hooks that it began with, so that its own edits cannot lift a guard. */
interface Guarded {
  stopped: AbortSignal;
  list: { hook: Hook; isApproved: boolean }[];
  areLost: boolean;
  warned: Set<string>;
}

/** No saved rule may answer in the person's place, so none is offered. */
const ASK: Judgement = { insist: true, allowed: false, offer: undefined };

/** The person's commands that run before and after tool calls. */
export function hooks(host: FeatureHost): Feature {
  const tasks = new WeakMap<LiveSession, Guarded>();
  const tell = standingNotices("hooks");

  async function runAll(
    session: LiveSession,
    event: Hook["event"],
    tool: string,
    input: () => object,
  ): Promise<{ hook: Hook; run: HookRun }[]> {
    const task = tasks.get(session);
    if (!task) return [];
    const { summary } = session.journal;
    const trust = trustIn(host, summary.projectId, TRUST_KIND);
    const place = { runtime: session.runtime, clock: host.clock, stopped: task.stopped };
    const runs = task.list.map(async ({ hook, isApproved }) => {
      const isExcused = hook.honor_unsafe && summary.settings.approval_mode === "allow-all";
      if (hook.event !== event || isExcused) return [];
      // The person may have approved it since the task began.
      const mayRun = isApproved || (await trust.allows(runnableOf(summary, hook)));
      if (!mayRun || !matches(hook.matcher, tool)) return [];
      // A hook acts, so the call that it is told of is stored first.
      await session.journal.save();
      return [{ hook, run: await runHook(hook, input(), place) }];
    });
    return (await Promise.all(runs)).flat();
  }

  function warn(session: LiveSession, warning: string | undefined): void {
    const warned = tasks.get(session)?.warned;
    if (!warning || warned?.has(warning)) return;
    warned?.add(warning);
    notify(session, "hooks", warning);
  }

  return {
    ...watchAgents(host, TRUST_KIND, async (agent) =>
      (await readHooks(host, agent)).found.map(({ hook }) => runnableOf(agent, hook)),
    ),
    ...hookSettings(host),

    runnables: {
      kind: TRUST_KIND,
      inFile: (agent, { path, text }) =>
        path === CONFIG_FILE
          ? hooksInYaml(path, text).found.map(({ hook }) => runnableOf(agent, hook))
          : [],
    },

    // It adds none: this is the step of a task's start that may wait.
    async tools(session, stopped) {
      const { summary } = session.journal;
      const { areLost, ...config } = await readHooks(host, summary);
      const { hooks: list, problems } = await listHooks(host, summary, config);
      tasks.set(session, { stopped, list, areLost, warned: new Set() });
      const waiting = list.filter(({ isApproved }) => !isApproved);
      tell(session, [
        ...(areLost ? ["The hooks cannot be read, so you are asked about every call."] : []),
        // A file that cannot be read at all has a notice of its own.
        ...problems
          .filter((problem) => problem.includes(", key "))
          .map((problem) => `A hook is skipped. ${problem}`),
        ...waiting.map(
          ({ hook }) => `The hook ${labelOf(hook)} does not run until you approve it.`,
        ),
      ]);
      return [];
    },

    async judge(session, call, ready) {
      if (session.journal.summary.settings.approval_mode === "deny-all") return {};
      if (tasks.get(session)?.areLost) return ASK;
      const runs = await runAll(session, "pre_tool_use", call.name, () =>
        hookInput(session, call, ready),
      );
      const answers = runs.map(({ hook, run }) => answerOf(hook, run));
      for (const { warning } of answers) warn(session, warning);
      return judgementOf(session, answers);
    },

    async afterCall(session, call, ready, result) {
      const input = (): object => hookInput(session, call, ready, result);
      for (const { hook, run } of await runAll(session, "post_tool_use", call.name, input)) {
        warn(session, faultOf(hook, run));
      }
    },
  };
}

/** The strictest answer counts. */
function judgementOf(session: LiveSession, answers: Answer[]): Judgement {
  const first = (wanted: Answer["decision"]): Answer | undefined =>
    answers.find(({ decision }) => decision === wanted);
  const [denied, asked] = [first("deny"), first("ask")];
  if (denied) return { forbidden: denied.reason ?? "" };
  if (!asked) return first("allow") ? { allowed: true } : {};
  notify(session, "hooks", `A hook asks you to decide${asked.reason ? `: ${asked.reason}` : "."}`);
  return ASK;
}
