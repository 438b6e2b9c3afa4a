import type { Feature, FeatureHost } from "../../feature.ts";
import type { KnowledgeTopic } from "../../protocol/client/knowledge.ts";
import { FloeError } from "../../protocol/failure.ts";
import { checkDocumentSize } from "../../protocol/knowledge.ts";
import { isWithin, nameOf } from "../../protocol/paths.ts";
import { expectAgent } from "../../state/agent.ts";
import { agentDirectory, type AgentRef } from "../../state/layout.ts";
import { listOptionalFolder } from "../../state/optional-folder.ts";
import { pathOf, statOrSuggest } from "../../tools/text-file.ts";
import type { Library } from "./library.ts";
import { DEFAULT_HITS, searchKnowledge } from "./tool.ts";

type Activity = KnowledgeTopic["event"];

/** Documents that the person gives an agent, which it can search in every conversation. */
export function knowledge(host: FeatureHost): Feature {
  const { files, clock, models, sessions } = host;
  const libraries = new Map<string, Library>();
  const activities = new Map<string, Activity>();
  const listeners = new Set<{ folder: string; listener: (event: Activity) => void }>();
  const folderOf = (agent = host.agent): string => `${agentDirectory(agent)}/knowledge`;

  async function open(agent = host.agent): Promise<Library> {
    await expectAgent(files, agent);
    const [{ Library }, { Shelf }] = await Promise.all([
      import("./library.ts"),
      import("./shelf.ts"),
    ]);
    const folder = folderOf(agent);
    const library =
      libraries.get(folder) ??
      new Library({
        shelf: new Shelf(files, folder),
        clock,
        openEmbedder: () => models.embedder(agent.projectId),
        report(progress) {
          const activity = { type: "knowledge", progress } as const;
          activities.set(folder, activity);
          for (const one of listeners) if (one.folder === folder) one.listener(activity);
        },
      });
    libraries.set(folder, library);
    return library;
  }

  async function hasDocuments(agent: AgentRef): Promise<boolean> {
    return (await listOptionalFolder(files, folderOf(agent))).some(({ name }) =>
      name.endsWith(".json"),
    );
  }

  return {
    async tools(session) {
      const { summary } = session.journal;
      if (!(await hasDocuments(summary))) return [];
      return [searchKnowledge(() => open(summary))];
    },

    async onSynced() {
      for (const { folder, listener } of listeners) {
        listener({ type: "knowledge", ...activities.get(folder) });
      }
    },

    commands: {
      "knowledge.add": async ({ agent, name, bytes }) => (await open(agent)).add(tidy(name), bytes),
      async "knowledge.addFile"({ sessionId, path: file_path }) {
        const { runtime, journal } = sessions.get(sessionId);
        const { workspace } = runtime.ground;
        const path = pathOf({ file_path }, runtime);
        const { kind, size } = await statOrSuggest(runtime.files, path);
        if (kind !== "file")
          throw new FloeError("EISDIR", `${file_path} is a folder. Name a file.`);
        checkDocumentSize(file_path, size);
        const name = isWithin(path, workspace) ? path.slice(workspace.length + 1) : nameOf(path);
        return (await open(journal.summary)).add(tidy(name), await runtime.files.read(path));
      },
      "knowledge.remove": async ({ agent, name }) => (await open(agent)).remove(tidy(name)),
      "knowledge.embed": async ({ agent }) => (await open(agent)).embedAll(),
      "knowledge.cancel": async ({ agent }) => (await open(agent)).cancel(),
    },

    queries: {
      "knowledge.list": async ({ agent }) => (await open(agent)).list(),
      "knowledge.search": async ({ agent, query }) =>
        (await open(agent)).find(query, DEFAULT_HITS, new AbortController().signal),
    },

    topics: {
      knowledge({ agent }, listener, signal) {
        const subscription = { folder: folderOf(agent), listener };
        listener(activities.get(subscription.folder) ?? { type: "knowledge" });
        listeners.add(subscription);
        signal.addEventListener("abort", () => listeners.delete(subscription));
      },
    },
  };
}

/** A name is one line, and the same whichever way a system spells its accents. */
function tidy(name: string): string {
  return name
    .toWellFormed()
    .normalize("NFC")
    .replace(/\p{Cc}/gu, " ");
}
