// What a browser does with its other devices.
import { encodeText } from "../../../worker/state/text.ts";
import type { ModelServer } from "../../model/server.ts";
import { type Engine, until } from "./engine.ts";
import { AGENT, call } from "./story.ts";

// Old sets hold these, so they never change.
export const WATCH = "Night watch";
export const WISHED_TITLE = "Night watch, kept";

export const SPARE_MODEL = {
  ...{ provider: "spare", model_id: "oar", client_type: "openai-chat" },
  base_url: "https://spare.test/v1",
};

export async function joinSpace(laptop: Engine, other: Engine, name: string, url: string) {
  const { fragment } = await laptop.submit("sync.invite");
  const joined = other.submit("sync.join", { link: `${url}/pair#${fragment}`, name });
  await until(name, async () => (await laptop.latest("sync")).invitation?.request);
  await laptop.submit("sync.answer", { rights: ["view", "chat", "shell"] });
  await joined;
}

/** Leaves in the mailbox the keys for the phone, and the word that a conversation is deleted. */
export async function writeToPhone(laptop: Engine, model: ModelServer): Promise<void> {
  const { members } = (await laptop.latest("sync")).space;
  const { id: to } = members.find(({ name }) => name === "Phone");
  await laptop.submit("sync.sendKeys", { to, sends: true });
  const sessionId = await begin(laptop, model, "A mistake");
  await laptop.submit("sync.now");
  await laptop.submit("session.delete", { sessionId });
}

/** A tablet brings a rival version of a file, and removes a model whose key the laptop then keeps. */
export async function disagree(laptop: Engine, tablet: Engine, url: string): Promise<void> {
  await laptop.submit("model.save", { ...SPARE_MODEL, api_key: "made-up-spare-key-4321" });
  await tablet.submit("project.create", { name: "Estuary", project: "estuary" });
  const place = { agent: { ...AGENT, projectId: "estuary" } };
  for (const [device, text] of [
    [laptop, "Go left.\n"],
    [tablet, "Go right.\n"],
  ]) {
    const entries = [{ path: "route.md", kind: "file", bytes: encodeText(text) }];
    await device.submit("file.put", { place, entries });
  }
  await laptop.submit("sync.now");
  await joinSpace(laptop, tablet, "Tablet", url);
  await until("the spare model", () => spareModelOf(tablet));
  await tablet.submit("model.remove", SPARE_MODEL);
  await tablet.submit("sync.now");
  await until("its removal", async () => !(await spareModelOf(laptop)));
  await until("the conflict", async () => (await laptop.latest("conflicts")).conflicts[0]);
}

export async function spareModelOf({ query }: Engine) {
  return (await query("model.list")).find(({ provider }) => provider === SPARE_MODEL.provider);
}

/** A conversation moves with its key, vault and schedule, and runs a command there. */
export async function handOver(laptop: Engine, model: ModelServer, runner: string) {
  const sessionId = await begin(laptop, model, WATCH);
  const { runnables: approves } = await laptop.query("handover.luggage", { agent: AGENT });
  await laptop.submit("handover.toRunner", {
    ...{ sessionId, runner, name: "Laptop", approval_mode: "allow-all" },
    ...{ sendsKey: true, sendsVault: true, approves },
  });
  await askRunner(laptop, model, sessionId, "echo calm > log.txt");
  return sessionId;
}

/** Has the runner's engine run a command, and resolves to its output. */
export async function askRunner(laptop: Engine, model: ModelServer, sessionId: string, cmd) {
  const summary = () => laptop.query("session.get", { sessionId });
  await until("the runner's engine", async () => {
    const { homes } = await laptop.latest("homes");
    const isUp = homes.some(({ kind, state }) => kind === "runner" && state === "online");
    const { home, elsewhere } = await summary();
    return isUp && elsewhere && !home.arriving;
  });
  const asked = model.requests.length;
  model.enqueue(call("exec_command", { cmd }), "Done.");
  await laptop.submit("session.send", { sessionId, text: "Keep the log" });
  const { messages } = await until("the command's output", () => model.requests[asked + 1]);
  await laptop.idle(sessionId);
  return messages.at(-1).text;
}

async function begin(laptop: Engine, model: ModelServer, title: string): Promise<string> {
  const { id: sessionId } = await laptop.submit("session.create");
  await laptop.submit("session.update", { sessionId, title });
  model.enqueue("Aye.");
  await laptop.submit("session.send", { sessionId, text: "Stand by" });
  await laptop.idle(sessionId);
  return sessionId;
}
