// What runs in the witness's tab: a client of the engine that never reloads and never hosts it.
import { openDB } from "idb";
import { RemoteClient } from "../../web/client/remote-client.ts";
import { DATABASE_NAME } from "../../worker/browser/schema.ts";
import {
  ENGINE_LOCK,
  LOBBY_CHANNEL,
  type LobbyMessage,
  tabLock,
} from "../../worker/protocol/tabs.ts";

export const client = new RemoteClient();

export function join(onStarted: () => void): void {
  const tabId = crypto.randomUUID();
  const lobby = new BroadcastChannel(LOBBY_CHANNEL);
  const sayHello = () => lobby.postMessage({ type: "hello", tabId });
  lobby.onmessage = ({ data: message }: MessageEvent<LobbyMessage>) => {
    if (message.type === "welcome" && message.tabId === tabId) client.attach(message);
    if (message.type !== "started") return;
    onStarted();
    client.forgetEpoch();
    sayHello();
  };
  void navigator.locks.request(tabLock(tabId), () => new Promise(sayHello));
}

/** Takes the engine's lock by force and lets go, so that the next tab in line gets it. */
export function stealLock(): Promise<void> {
  return navigator.locks.request(ENGINE_LOCK, { steal: true }, () => {});
}

/** Straight from IndexedDB, so that no engine's memory can stand in for it. */
export async function storedRecords(sessionId: string): Promise<string> {
  const database = await openDB(DATABASE_NAME);
  const range = IDBKeyRange.bound([sessionId, 0], [sessionId, Infinity]);
  const records = await database.getAll("records", range);
  database.close();
  return JSON.stringify(records);
}
