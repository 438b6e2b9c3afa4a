import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Browser } from "playwright";
import { LOBBY_CHANNEL, tabLock } from "../../../worker/protocol/tabs.ts";
import { dumpDatabases } from "./databases.ts";
import { drive } from "./engine.ts";

const COMLINK = createRequire(import.meta.url).resolve("comlink/dist/umd/comlink.js");

/** The built app in a new profile, with its engine reached as a second tab reaches it. */
export async function openTab(browser: Browser, url: string) {
  const profile = await browser.newContext({ serviceWorkers: "block", timezoneId: "UTC" });
  await profile.addInitScript(() => {
    if (window === top) localStorage.setItem("floe.v1.webcontainer", "off");
  });
  const page = await profile.newPage();
  await page.goto(url);
  await page.evaluate(readFileSync(COMLINK, "utf8"));
  const tabId = crypto.randomUUID();
  const tab = await page.evaluateHandle(joinEngine, [LOBBY_CHANNEL, tabId, tabLock(tabId)]);
  const ask =
    (method: string) =>
    (...input: unknown[]) =>
      tab.evaluate((tab, [method, input]) => tab[method](...input), [method, input]);

  return {
    ...drive({ submit: ask("submit"), query: ask("query") }, ask("latest")),
    /** Ends the engine first, so that the stores agree with each other. */
    async closeAndDump(): Promise<string> {
      await page.goto(`${url}/relay/health`);
      const dump = await page.evaluate(dumpDatabases);
      await profile.close();
      return dump;
    },
  };
}

/** Runs in the page. */
async function joinEngine([lobbyName, tabId, lock]) {
  await new Promise((held) => navigator.locks.request(lock, () => new Promise(() => held(true))));
  const lobby = new BroadcastChannel(lobbyName);
  const hello = () => lobby.postMessage({ type: "hello", tabId });
  const channel = await new Promise((resolve) => {
    lobby.onmessage = ({ data }) => {
      if (data.type === "started") hello();
      if (data.type === "welcome" && data.tabId === tabId) {
        resolve(new BroadcastChannel(data.channel));
      }
    };
    hello();
  });
  const wire = globalThis.Comlink.wrap(channel);
  let subscriptions = 0;
  return {
    submit: (name, input) => wire.submit(name, input, crypto.randomUUID()),
    query: (name, input) => wire.query(name, input),
    latest: (name, key) =>
      new Promise((resolve) => {
        const own = ++subscriptions;
        channel.addEventListener("message", function hear({ data }) {
          if (data.subscription !== own) return;
          channel.removeEventListener("message", hear);
          resolve(wire.unsubscribe(own).then(() => data.event));
        });
        wire.subscribe(own, { name, ...key });
      }),
  };
}
