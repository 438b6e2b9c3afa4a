// What the page keeps beside the engine's database: localStorage, and two databases of its own.
import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { createDraft } from "../../../web/client/drafts.ts";
import { recallOpenFile, rememberOpenFile } from "../../../web/features/files/last-open.ts";
import { readLink, writeLink } from "../../../web/features/workspaces/folder-links.ts";
import { listWheels, storeWheels } from "../../../web/sandbox/wheels/store.ts";
import { dumpDatabases, loadDatabases } from "./databases.ts";

const [SESSION, WORKSPACE] = ["session-1", "/workspaces/harbour"];

export async function savePageState(): Promise<string> {
  const preferences = {};
  const databases = await onPage(preferences, async ({ setTheme, switchProject, editsIn }) => {
    setTheme("dark");
    switchProject("estuary");
    const draft = createDraft(SESSION);
    draft.set("Half a thought\n潮汐");
    draft.setPins(["tides"]);
    void draft.send(() => new Promise(() => {}));
    editsIn(WORKSPACE).set("tides.csv", { version: "1f", text: "port height\n" });
    rememberOpenFile(SESSION, "tide tables.csv");
    // A real handle cannot leave its browser.
    const handle = { name: "harbour" };
    await writeLink(WORKSPACE, { handle, agreed: new Map([["tides.csv", "1f"]]) });
    const archive = new Blob(["a wheel"]);
    await storeWheels([{ name: "tide", version: "1.0", kind: "package", requires: [], archive }]);
    return dumpDatabases();
  });
  return JSON.stringify({ preferences, databases });
}

export function readPageState(saved: string) {
  const { preferences, databases } = JSON.parse(saved);
  return onPage(preferences, async ({ theme, project, editsIn }) => {
    await loadDatabases(databases);
    const draft = createDraft(SESSION);
    const { handle, agreed } = await readLink(WORKSPACE);
    const [{ archive, ...wheel }] = await listWheels();
    return {
      ...{ theme: theme(), project: project(), draft: [draft.text(), draft.pins()] },
      unansweredCommand: await draft.send(async (commandId) => commandId),
      edit: editsIn(WORKSPACE).get("tides.csv"),
      openFile: recallOpenFile(SESSION),
      folder: [handle.name, Object.fromEntries(agreed)],
      wheel: { ...wheel, archive: await archive.text() },
    };
  });
}

/** Lends the globals of a page to its modules. Some read storage as they load, so they load anew. */
async function onPage<Value>(preferences: object, work: (modules) => Promise<Value>) {
  const globals = {
    localStorage: {
      getItem: (key) => preferences[key] ?? null,
      setItem: (key, value) => (preferences[key] = value),
      removeItem: (key) => Reflect.deleteProperty(preferences, key),
    },
    indexedDB: new IDBFactory(),
    addEventListener() {},
    matchMedia: () => new EventTarget(),
  };
  const before = Object.getOwnPropertyDescriptors(globalThis);
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
  }
  try {
    const paths = ["ui/theme.ts", "client/project.ts", "features/files/edits.ts"];
    const anew = (path) => import(/* @vite-ignore */ `../../../web/${path}?${crypto.randomUUID()}`);
    return await work(Object.assign({}, ...(await Promise.all(paths.map(anew)))));
  } finally {
    for (const name of Object.keys(globals)) {
      if (before[name]) Object.defineProperty(globalThis, name, before[name]);
      else Reflect.deleteProperty(globalThis, name);
    }
  }
}
