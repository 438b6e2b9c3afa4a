// A browser that dies in the middle of an optimisation, a snapshot's restoring and an import. An
// update may come before its next start, so the notes that it leaves are formats too.
import { IDBFactory } from "fake-indexeddb";
import { gate } from "../../model/script.ts";
import type { ModelServer } from "../../model/server.ts";
import { dumpDatabases } from "./databases.ts";
import { beginOptimising } from "./lookout.ts";
import { startPageEngine } from "./page-engine.ts";
import { addModel, AGENT } from "./story.ts";

/** What is done about a dead task depends on its age, so this one is always old. */
const LONG_AGO = Date.UTC(2020, 0);

export async function dieAtWork(model: ModelServer, bundle: Uint8Array): Promise<string> {
  globalThis.indexedDB = new IDBFactory();
  const closing = new AbortController();
  // Removing its note is the last step of each.
  const [restoring, importing, replying] = [gate(), gate(), gate()];
  const engine = await startPageEngine({
    closing: closing.signal,
    now: () => LONG_AGO,
    intercept: (files) => ({
      ...files,
      async remove(path) {
        if (path.endsWith("/.changing")) await restoring.pass();
        if (path.endsWith("/import.json")) await importing.pass();
        return files.remove(path);
      },
    }),
  });
  await addModel(engine, model);
  model.enqueue("No", "SCORE: 0", { text: "No", gate: replying });
  await beginOptimising(engine);
  await replying.reached;

  const name = await engine.submit("snapshot.create", { agent: AGENT });
  const changes = [{ path: ["max_turns"], value: 7 }];
  await engine.submit("agent.configure", { agent: AGENT, changes });
  await Promise.race([
    engine.submit("snapshot.restore", { agent: AGENT, name }),
    restoring.reached,
  ]);
  const files = [{ path: "bundle.floe.zip", bytes: bundle }];
  await Promise.race([engine.submit("import.files", { files }), importing.reached]);
  closing.abort();
  return dumpDatabases();
}
