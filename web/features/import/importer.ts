import { useNavigate } from "@solidjs/router";
import { type Accessor, createSignal, onCleanup } from "solid-js";
import type { ImportReport } from "../../../worker/protocol/client/imports.ts";
import type { BroughtFile } from "../../../worker/protocol/client/skills.ts";
import { attempt, unwrap } from "../../../worker/protocol/failure.ts";
import { downloadForImport } from "../../../worker/protocol/import-download.ts";
import { inGroups } from "../../../worker/protocol/in-groups.ts";
import { bytesOf } from "../../client/brought-files.ts";
import { useEngine } from "../../client/engine.ts";
import { t } from "../../strings/index.ts";
import { formatBytes } from "../../ui/format.ts";
import { Haul, type Source } from "../workspaces/sources.ts";

export type Stage =
  | { name: "idle" }
  | { name: "working"; label: string; detail?: string; share?: number; cancel?: () => void }
  | { name: "refused"; message: string }
  | { name: "done"; report: ImportReport; bringSettings: () => void };

export interface Importer {
  stage: Accessor<Stage>;
  importFiles: (source: Source) => void;
  importAddress: (address: string) => void;
}

export function createImporter(): Importer {
  const text = t.imports;
  const { client } = useEngine();
  const navigate = useNavigate();
  const [stage, setStage] = createSignal<Stage>({ name: "idle" });
  let current = new AbortController();
  onCleanup(() => current.abort());

  /** One that is overtaken, or whose page is left, no longer reports. */
  async function run(
    gather: (attempt: AbortController) => BroughtFile[] | Promise<BroughtFile[]>,
    withSettings = false,
  ): Promise<void> {
    current.abort();
    const { signal } = (current = new AbortController());
    const outcome = await attempt(async () => {
      const files = await gather(current);
      signal.throwIfAborted();
      setStage({ name: "working", label: text.importing });
      return {
        files,
        report: unwrap(await client.submit("import.files", { files, withSettings })),
      };
    });
    if (signal.aborted) return;
    if (!outcome.ok) return void setStage({ name: "refused", message: outcome.error.message });

    const { files, report } = outcome.value;
    const [only, ...others] = report.sessions;
    const hasNews = report.skippedCount > 0 || report.agents.some(({ held }) => held > 0);
    if (only?.isShared && others.length === 0 && !hasNews) navigate(`/replay/${only.id}`);
    else setStage({ name: "done", report, bringSettings: () => void run(() => files, true) });
  }

  function cancel(): void {
    current.abort();
    setStage({ name: "idle" });
  }

  return {
    stage,
    importFiles: (source) =>
      void run(({ signal }) => {
        setStage({ name: "working", label: text.reading, cancel });
        return read(source, signal);
      }),
    importAddress: (address) =>
      void run(async ({ signal }) => {
        const working = { name: "working", label: text.downloading, cancel } as const;
        setStage(working);
        const onProgress = (received: number, total?: number): void =>
          void setStage({
            ...working,
            detail: formatBytes(received),
            share: total && received / total,
          });
        return [await downloadForImport(address, { signal, onProgress })];
      }),
  };
}

async function read(source: Source, signal: AbortSignal): Promise<BroughtFile[]> {
  const haul = new Haul(() => signal.throwIfAborted());
  await source(haul);
  const chosen = haul.items.flatMap(({ path, file }) => (file ? [{ path, file }] : []));
  return inGroups(chosen, async ({ path, file }) => {
    signal.throwIfAborted();
    return { path, bytes: await bytesOf(file) };
  });
}
