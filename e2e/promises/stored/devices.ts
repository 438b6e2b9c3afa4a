// What a browser does with its other devices.
import type { ModelServer } from "../../model/server.ts";
import { type Engine, until } from "./engine.ts";
import { AGENT, call } from "./story.ts";

// Old sets hold these, so they never change.
export const WATCH = "Night watch";
export const WISHED_TITLE = "Night watch, kept";

export async function joinSpace(laptop: Engine, phone: Engine, url: string): Promise<void> {
  await laptop.submit("sync.create", { relay: url, name: "Laptop" });
  const { fragment } = await laptop.submit("sync.invite");
  const joined = phone.submit("sync.join", { link: `${url}/pair#${fragment}`, name: "Phone" });
  await until("the phone", async () => (await laptop.latest("sync")).invitation?.request);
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
