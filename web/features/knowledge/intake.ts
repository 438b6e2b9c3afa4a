import { createSignal, onCleanup, type Accessor } from "solid-js";
import type { AgentRef } from "../../../worker/protocol/agent-ref.ts";
import type { Added, KnowledgeProgress } from "../../../worker/protocol/client/knowledge.ts";
import { attempt, type Result, unwrap } from "../../../worker/protocol/failure.ts";
import { checkDocumentSize } from "../../../worker/protocol/knowledge.ts";
import { bytesOf } from "../../client/brought-files.ts";
import { useEngine } from "../../client/engine.ts";

/** The adding of documents to one agent's knowledge, from this tab or any other. */
export interface Intake {
  progress: Accessor<KnowledgeProgress | undefined>;
  /** What became of the files that were last given. */
  outcomes: Accessor<Result<Added>[]>;
  addFiles(files: File[]): Promise<void>;
  addPath(sessionId: string, path: string): Promise<void>;
  cancel(): void;
}

export function createIntake(agent: AgentRef, onChange?: () => void): Intake {
  const { client } = useEngine();
  const [progress, setProgress] = createSignal<KnowledgeProgress>();
  const [outcomes, setOutcomes] = createSignal<Result<Added>[]>([]);
  let cancellations = 0;

  onCleanup(
    client.subscribe({ name: "knowledge", agent }, (event) => {
      setProgress(event.progress);
      if (!event.progress) onChange?.();
    }),
  );

  async function addFile(file: File): Promise<Added> {
    const { name, size } = file;
    checkDocumentSize(name, size);
    const bytes = await bytesOf(file);
    return unwrap(await client.submit("knowledge.add", { agent, name, bytes }));
  }

  return {
    progress,
    outcomes,
    async addFiles(files) {
      const started = cancellations;
      setOutcomes([]);
      for (const file of files) {
        if (cancellations !== started) return;
        const outcome = await attempt(() => addFile(file));
        if (outcome.ok || outcome.error.code !== "cancelled")
          setOutcomes((all) => [...all, outcome]);
      }
    },
    async addPath(sessionId, path) {
      setOutcomes([await client.submit("knowledge.addFile", { sessionId, path })]);
    },
    cancel() {
      cancellations++;
      void client.submit("knowledge.cancel", { agent });
    },
  };
}
