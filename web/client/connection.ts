import type { Client } from "../../worker/protocol/client/index.ts";
import type { Failure } from "../../worker/protocol/failure.ts";
import {
  CLIENT_PROTOCOL_VERSION,
  LOBBY_CHANNEL,
  type LobbyMessage,
  tabLock,
} from "../../worker/protocol/tabs.ts";
import { t } from "../strings/index.ts";
import { standForElection } from "./election.ts";
import { hostEngine } from "./engine-worker.ts";
import { explain, explained } from "./explain.ts";
import { RemoteClient } from "./remote-client.ts";

export type EngineStatus =
  { state: "connecting" } | { state: "ready" } | { state: "failed"; error: Failure };

export interface EngineConnection {
  /** Calls made before an engine is ready wait for one. */
  client: Client;
  /** The listener is called at once, and on every change. */
  onStatus(listener: (status: EngineStatus) => void): void;
}

const HEARTBEAT_MS = 2000;
/** Beats are counted, not time, so that a tab waking from its own sleep blames nobody. */
const MISSED_BEATS_TO_TAKE_OVER = 6;

/** Connects this tab to the browser's one engine, and hosts it when no other tab does. */
export function connectEngine(): EngineConnection {
  const tabId = crypto.randomUUID();
  const client = new RemoteClient();
  const listeners = new Set<(status: EngineStatus) => void>();
  let status: EngineStatus = { state: "connecting" };
  let missedBeats = 0;
  let loadingOwnEngine = false;

  function report(next: EngineStatus): void {
    if (next.state === status.state) return;
    status = next;
    listeners.forEach((listener) => listener(next));
  }

  function fail(code: string, message: string): void {
    report({ state: "failed", error: { code, message } });
  }

  function join(): void {
    const lobby = new BroadcastChannel(LOBBY_CHANNEL);
    const sayHello = (): void => lobby.postMessage({ type: "hello", tabId } satisfies LobbyMessage);

    lobby.onmessage = ({ data: message }: MessageEvent<LobbyMessage>): void => {
      if (message.type === "hello") return;
      missedBeats = 0;
      loadingOwnEngine = false;
      if (message.type === "started") {
        client.forgetEpoch();
        return sayHello();
      }
      if (message.type === "failed")
        return report({ state: "failed", error: explain(message.error) });
      if (message.tabId !== tabId) return;
      if (message.version !== CLIENT_PROTOCOL_VERSION) return fail("version", t.engine.version);
      client.attach(message);
      report({ state: "ready" });
    };

    const takeOver = standForElection((requeue) => {
      loadingOwnEngine = true;
      return hostEngine(() => fail("engine_load", t.engine.loadFailed), requeue);
    });

    // A frozen tab keeps its lock, and so does one whose worker hangs.
    setInterval(() => {
      if (document.hidden || loadingOwnEngine) return;
      if (++missedBeats <= MISSED_BEATS_TO_TAKE_OVER) return sayHello();
      missedBeats = 0;
      report({ state: "connecting" });
      takeOver();
    }, HEARTBEAT_MS);
    sayHello();
  }

  void navigator.locks.request(tabLock(tabId), () => {
    afterFirstPaint(join);
    return new Promise<never>(() => {});
  });

  return {
    client: {
      submit: (name, input, id) => explained(client.submit(name, input, id)),
      query: (name, input) => explained(client.query(name, input)),
      subscribe: client.subscribe,
    },
    onStatus(listener) {
      listeners.add(listener);
      listener(status);
    },
  };
}

/** The engine's download must not hold up the first screen. A hidden tab never paints. */
function afterFirstPaint(work: () => void): void {
  const painted = new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const waited = new Promise((resolve) => setTimeout(resolve, 200));
  void Promise.race([painted, waited]).then(work);
}
