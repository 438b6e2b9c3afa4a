import type { Feature, FeatureHost } from "../feature.ts";
import { agents } from "../features/agents/index.ts";
import { exporting } from "../features/bundles/exporting.ts";
import { importing } from "../features/bundles/index.ts";
import { replay } from "../features/bundles/replay.ts";
import { benchmarks } from "../features/benchmarks/index.ts";
import { optimising } from "../features/benchmarks/optimise/index.ts";
import { corrections } from "../features/corrections/index.ts";
import { extensions } from "../features/extensions/index.ts";
import { goal } from "../features/goal/index.ts";
import { guards } from "../features/guards/index.ts";
import { images } from "../features/images/index.ts";
import { screenshots } from "../features/images/screenshots.ts";
import { knowledge } from "../features/knowledge/index.ts";
import { plans } from "../features/plans/index.ts";
import { memory } from "../features/memory/index.ts";
import { hooks } from "../features/hooks/index.ts";
import { mcp } from "../features/mcp/index.ts";
import { permissions } from "../features/permissions/index.ts";
import { devices } from "../features/devices/index.ts";
import { processes } from "../features/processes/index.ts";
import { rewind } from "../features/rewind/index.ts";
import { queue } from "../features/queue/index.ts";
import { runtimes } from "../features/runtimes/index.ts";
import { schedules } from "../features/schedules/index.ts";
import { skills } from "../features/skills/index.ts";
import { subagents } from "../features/subagents/index.ts";
import { SYNC_FEATURES } from "../features/sync/index.ts";
import { terminal } from "../features/terminal/index.ts";
import { titles, titlesOnRequest } from "../features/titles/index.ts";
import { traces } from "../features/traces/index.ts";
import { userCommands } from "../features/user-commands/index.ts";
import { vault } from "../features/vault/index.ts";
import { web } from "../features/web/index.ts";
import { workspaces } from "../features/workspaces/index.ts";

/** Their hooks are called in this order. */
export const FEATURES: ((host: FeatureHost) => Feature)[] = [
  // First, since it takes back a half-done import before the others read the data root.
  importing,
  // Next, since it waits for a runner that the others may need.
  devices,
  // Early, so that the others know which sessions have their home here.
  ...SYNC_FEATURES,
  // Saved rules spare a question, and the command policy refuses accidents.
  permissions,
  // The agent runs commands, and long ones go on in the background.
  processes,
  // Tools from the agent's MCP servers.
  mcp,
  // After the saved rules, which do not cover fetching an image or showing the screen.
  images,
  screenshots,
  plans,
  // Ahead of the queue, so that a follow-up comes after what the person ran.
  userCommands,
  // Messages sent during a task wait for their turn.
  queue,
  // Ahead of the guards and goals, which need the subagents' spending and their ends.
  subagents,
  guards,
  goal,
  // The person gets a shell of their own.
  terminal,
  // The person picks a runtime, and can test it.
  runtimes,
  // Each conversation gets a name.
  titles,
  titlesOnRequest,
  // Undo, retry, edit, fork, and a change of model.
  corrections,
  // Checkpoints of the files, and the way back to them.
  rewind,
  // Conversations are shared without their secrets, and stepped through.
  exporting,
  replay,
  // Projects, agents and their settings.
  agents,
  // Custom tools and slash commands.
  extensions,
  // The agent searches the documents that it was given.
  knowledge,
  // The person keeps secrets for the agent's commands.
  vault,
  // What the agent knows how to do, and what it remembers.
  skills,
  memory,
  // After the saved rules, which do not reach private addresses.
  web,
  // After the saved rules, which cannot answer a hook's question.
  hooks,
  // Prompts run at set times, with nobody there.
  schedules,
  // Cases that an agent is measured by.
  benchmarks,
  // Agents are built, and changed where that measurably helps.
  optimising,
  // Where the time and the money went.
  traces,
  // Last, since it removes the folder that the others may still need.
  workspaces,
];
