// One conversation that meets every mishap, in every order, and how many of its requests only grew.
import { isDeepStrictEqual } from "node:util";
import { shrinkOnNode } from "../../runner/node/shrink-image.ts";
import { systemClock } from "../../worker/clock.ts";
import { startEngine } from "../../worker/host/engine.ts";
import { HEADLESS_FEATURES } from "../../worker/host/headless.ts";
import { MemoryStore } from "../../worker/host/testing/memory-store.ts";
import type { Client } from "../../worker/protocol/client/index.ts";
import { unwrap } from "../../worker/protocol/failure.ts";
import type { ClientType } from "../../worker/protocol/model.ts";
import { createMemoryFiles } from "../../worker/state/memory-files.ts";
import { MOUNTED_GROUND, mountGround } from "../../worker/state/mounts.ts";
import { gate, type ModelServer, type SeenRequest, startModelServer } from "../model/server.ts";

interface Scene {
  client: Client;
  model: ModelServer;
  sessionId: string;
}

const WORK = {
  thinking: "Write it down.",
  text: "I will write a note.",
  calls: [{ name: "write_file", args: { file_path: "note.txt", content: "A note" } }],
};

async function stop({ client, sessionId }: Scene): Promise<void> {
  unwrap(await client.submit("session.stop", { sessionId }));
}

async function send({ client, sessionId }: Scene): Promise<void> {
  unwrap(await client.submit("session.send", { sessionId, text: "Go on." }));
}

/** Resolves once `after` deltas of a reply are out, with what lets the rest go. */
async function hold(scene: Scene, after?: number): Promise<() => void> {
  const held = gate();
  scene.model.enqueue({ ...WORK, gate: held, after });
  await send(scene);
  await held.reached;
  return held.release;
}

/** Each begins a task. The model says "Done." once it has nothing else to say. */
const MISHAPS: ((scene: Scene) => Promise<void>)[] = [
  (scene) => (scene.model.enqueue({ error: { status: 503 } }, WORK), send(scene)),
  (scene) => (scene.model.enqueue(WORK, { ...WORK, cut: "close", after: 2 }), send(scene)),
  (scene) => (scene.model.enqueue(WORK, { error: { status: 400 } }), send(scene)),
  (scene) => hold(scene, 0).then((release) => stop(scene).then(release)),
  (scene) => hold(scene).then((release) => stop(scene).then(release)),
  async (scene) => {
    const release = await hold(scene, 1);
    const steering = { sessionId: scene.sessionId, text: "Be brief.", when: "next_turn" } as const;
    unwrap(await scene.client.submit("queue.add", steering));
    release();
  },
];

export async function countGrowingRequests(
  protocol: ClientType,
): Promise<{ growing: number; all: number }> {
  const model = await startModelServer({ script: () => "Done." });
  try {
    const client = await startEngineFor(model, protocol);
    const { id: sessionId } = unwrap(await client.submit("session.create", {}));
    for (const mishap of MISHAPS.flatMap((first) => MISHAPS.flatMap((next) => [first, next]))) {
      await mishap({ client, model, sessionId });
      while (unwrap(await client.query("session.list", {}))[0].task) await systemClock.sleep(1);
    }
    if (model.rejections.length > 0) throw new Error(model.rejections[0].message);
    const later = model.requests.slice(1);
    const growing = later.filter((request, index) => grewFrom(model.requests[index], request));
    return { growing: growing.length, all: later.length };
  } finally {
    await model.close();
  }
}

/** Some protocols join a new message to the last one, if that is the person's too. */
function grewFrom(before: SeenRequest, next: SeenRequest): boolean {
  const shared = structuredClone(next.messages.slice(0, before.messages.length));
  const [last, again] = [before.messages.at(-1), shared.at(-1)];
  if (last?.role === "user" && again?.text.startsWith(last.text)) again.text = last.text;
  return isDeepStrictEqual(
    [next.system, next.tools, shared],
    [before.system, before.tools, before.messages],
  );
}

async function startEngineFor(model: ModelServer, protocol: ClientType): Promise<Client> {
  const files = createMemoryFiles();
  const client = await startEngine({
    store: new MemoryStore(),
    files,
    fetch,
    shrinkImage: shrinkOnNode,
    featureList: HEADLESS_FEATURES,
    // No schedule then keeps the process alive.
    leavesOpenTasks: true,
    // The waits before a retry are skipped.
    clock: {
      now: Date.now,
      sleep: (ms, signal) => systemClock.sleep(ms >= 1000 && ms <= 30_000 ? 0 : ms, signal),
    },
    openRuntime: (ground) => ({
      id: "offline",
      about: { platform: "test", osVersion: "", shell: "none" },
      ground: MOUNTED_GROUND,
      files: mountGround(files, ground),
      start() {
        throw new Error("This conversation runs no command.");
      },
    }),
  });
  const entry = { provider: "custom", model_id: "bench", context_window: 1_000_000 };
  const address = { client_type: protocol, base_url: model.baseUrl(protocol) };
  unwrap(await client.submit("model.save", { ...entry, ...address }));
  return client;
}
