// What the rounds share: two tabs of the app, a witness, a runner and its relay.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { startFaultyRelay, type FaultyRelay } from "../../relay/testing/faulty-relay.ts";
import type { ClientType } from "../../worker/protocol/model.ts";
import { runtimeIdOf } from "../../worker/protocol/runner-runtime.ts";
import { addModel } from "../fixtures.ts";
import type { ModelServer } from "../model/server.ts";
import { ChatScreen, expect, test as base } from "../support/chat.ts";
import { RunnerProcess } from "../support/runner.ts";
import { CampaignScript, LOG } from "./script.ts";
import { Witness } from "./witness.ts";

/** One has signed reasoning and one has not. The lanes swap them with each new conversation. */
const PROTOCOLS: ClientType[] = ["ant-messages", "openai-chat"];

/** A tab with its conversation. */
export interface Lane {
  name: "browser" | "runner";
  chat: ChatScreen;
  place: { runtime?: string; workspace?: string };
  sessionId?: string;
}

export interface Stage {
  lanes: Lane[];
  witness: Witness;
  relay: FaultyRelay;
  script: CampaignScript;
  model: ModelServer;
}

export async function openConversations({ lanes, witness }: Stage, turn: number): Promise<void> {
  for (const [index, lane] of lanes.entries()) {
    const model = { provider: "custom", model_id: PROTOCOLS[(turn + index) % PROTOCOLS.length] };
    const { id } = await witness.submit("session.create", { ...lane.place, model });
    lane.sessionId = id;
    await witness.follow(id);
    await navigate(lane.chat.page, `/chat/${id}`);
    await expect(lane.chat.transcript).toBeAttached();
  }
}

/** The names of the commands that have begun in a lane, once for each time. */
export async function readLog({ witness }: Stage, { sessionId, place }: Lane): Promise<string[]> {
  // Until a command has run there is no log.
  const text = place.workspace
    ? logOnDisk(place.workspace)
    : await logInBrowser(witness, sessionId);
  return text.split("\n").filter(Boolean);
}

/** Not through the engine, which may still be reconnecting when a fault came late in a round. */
function logOnDisk(folder: string): string {
  const path = join(folder, LOG);
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

async function logInBrowser(witness: Witness, sessionId: string): Promise<string> {
  const place = { sessionId };
  const [file] = await witness.query("file.stat", { place, paths: [LOG] });
  return file ? (await witness.query("file.text", { place, path: LOG })).text : "";
}

/** Without a reload, which would be a fault of its own. */
function navigate(page: Page, path: string): Promise<void> {
  return page.evaluate((path) => {
    history.pushState(null, "", path);
    dispatchEvent(new PopStateEvent("popstate"));
  }, path);
}

export const test = base.extend<{ stage: Stage }>({
  stage: async ({ app, context, page, startModel }, use) => {
    const script = new CampaignScript();
    const model = await startModel({ script: script.reply });
    const relay = await startFaultyRelay();
    const runner = new RunnerProcess(relay.url);
    const link = runner.start("--yes", "--app", app.url);
    for (const protocol of PROTOCOLS) await addModel(page, model, { protocol, modelId: protocol });
    await page.goto(await link);
    const [first, second] = [new ChatScreen(page), new ChatScreen(await context.newPage())];
    await first.button("Pair").click();
    await expect(first.button("Folder: shop")).toBeVisible();
    const [witness] = await Promise.all([Witness.open(context), second.page.goto("/")]);
    await expect(second.message).toBeVisible();

    const place = { runtime: runtimeIdOf(await witness.runnerId()), workspace: runner.project };
    const lanes: Lane[] = [
      { name: "browser", chat: first, place: {} },
      { name: "runner", chat: second, place },
    ];
    await use({ lanes, witness, relay, script, model });
    await runner.remove();
    await relay.close();
  },
});
