import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import type { SkippedSkill } from "../../protocol/client/skills.ts";
import { attempt } from "../../protocol/failure.ts";
import { userMessage } from "../../protocol/messages.ts";
import { readAgentConfig } from "../../state/agent.ts";
import { notify, standingNotices } from "../../state/notices.ts";
import { fillPlaceholders } from "../../state/prompt.ts";
import { opensLaterTask, tellNews } from "../../state/prompt-news.ts";
import { stockDefaultAgent, stockOf } from "./install.ts";
import { skillOperations } from "./operations.ts";
import { indexLines, pinnedText, waitingPins } from "./prompt.ts";
import { type Found, scanShelves } from "./scan.ts";
import { sessionShelves } from "./shelves.ts";

const MAX_NOTICES = 10;

/** Folders of instructions: an index in the prompt, and the rest when it is wanted. */
export function skills(host: FeatureHost): Feature {
  const { files } = host;
  const tell = standingNotices("skills");

  function report(session: LiveSession, skipped: SkippedSkill[]): void {
    const messages = skipped.map(({ path, reason }) => `Skipped the skill ${path}: ${reason}`);
    const rest = messages.splice(MAX_NOTICES).length;
    tell(session, rest > 0 ? [...messages, `Skipped ${rest} more skills.`] : messages);
  }

  function pin(session: LiveSession, names: string[], all: Found[]): void {
    const pins = names.map((name) => ({
      name,
      found:
        all.find(({ skill }) => skill.name === name) ??
        all.find(({ skill }) => skill.title.toLowerCase() === name.toLowerCase()),
    }));
    for (const { name } of pins.filter(({ found }) => !found).slice(0, MAX_NOTICES)) {
      notify(session, "skills", `There is no skill "${name}" to pin.`);
    }
    session.journal.append(userMessage(pinnedText(pins), "harness"));
  }

  return {
    ...skillOperations(host),
    load: () => stockDefaultAgent(files, host.agent),
    stock: (agent) => stockOf(files, agent),
    onNewProject: (agent) => stockDefaultAgent(files, agent),

    async promptSections({ session, runtime, config }) {
      if (!config.skills.enabled) return {};
      await attempt(() => stockDefaultAgent(files, session));
      const { found } = await scanShelves(sessionShelves(files, session, runtime));
      const SKILLS_DIR = `${runtime.ground.agentState}/skills`;
      const values = { SKILLS_DIR, SKILL_METADATA: indexLines(found, SKILLS_DIR).join("\n") };
      if (!values.SKILL_METADATA) return values;
      return { ...values, SKILLS: fillPlaceholders(config.skills.prompt, values) };
    },

    async beforeRequest(session, history) {
      const { journal, runtime } = session;
      const pinned = waitingPins(history);
      if (pinned.length === 0 && journal.summary.task?.turns !== 0) return undefined;
      const { config } = await readAgentConfig(files, journal.summary);
      const hasIndex = config.skills.enabled && config.system_prompt.includes("{{SKILL");
      if (pinned.length === 0 && !hasIndex) return undefined;

      const { found, skipped } = await scanShelves(sessionShelves(files, journal.summary, runtime));
      if (!journal.summary.parentId) report(session, skipped);
      if (hasIndex && opensLaterTask(journal, history)) {
        const directory = `${runtime.ground.agentState}/skills`;
        const heading = `These skills are new or changed (${directory}/NAME/SKILL.md):`;
        await tellNews(journal, history, heading, indexLines(found, directory));
      }
      if (pinned.length > 0) pin(session, pinned, found);
      return undefined;
    },
  };
}
