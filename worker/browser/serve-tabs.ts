import { expose } from "comlink";
import type { Client } from "../protocol/client/index.ts";
import type { Result } from "../protocol/failure.ts";
import {
  CLIENT_PROTOCOL_VERSION,
  type Delivery,
  type EngineWire,
  LOBBY_CHANNEL,
  type LobbyMessage,
  tabLock,
} from "../protocol/tabs.ts";

/** Offers the engine to every tab of this browser, or tells them why it could not start. */
export function serveTabs(engine: Result<{ client: Client; epoch: number }>): void {
  const engineId = crypto.randomUUID();
  const lobby = new BroadcastChannel(LOBBY_CHANNEL);
  const served = new Set<string>();
  const announce = (message: LobbyMessage): void => lobby.postMessage(message);

  lobby.onmessage = ({ data: message }: MessageEvent<LobbyMessage>): void => {
    if (message.type !== "hello") return;
    if (!engine.ok) return announce({ type: "failed", error: engine.error });
    const { tabId } = message;
    const { client, epoch } = engine.value;
    const channel = `floe:link:${engineId}:${tabId}`;
    if (!served.has(tabId)) {
      served.add(tabId);
      const close = serveChannel(client, new BroadcastChannel(channel));
      void navigator.locks.request(tabLock(tabId), () => {
        served.delete(tabId);
        close();
      });
    }
    announce({ type: "welcome", tabId, channel, epoch, version: CLIENT_PROTOCOL_VERSION });
  };
  announce({ type: "started" });
}

function serveChannel(engine: Client, channel: BroadcastChannel): () => void {
  const subscriptions = new Map<number, () => void>();
  let open = true;
  // An answer may come after its tab has gone, and posting on a closed channel throws.
  const postMessage = (message: unknown): void => {
    if (open) channel.postMessage(message);
  };

  const wire: EngineWire = {
    submit: engine.submit.bind(engine),
    query: engine.query.bind(engine),
    subscribe(subscription, topic) {
      // A tab that turned to another engine and back subscribes again.
      subscriptions.get(subscription)?.();
      const stop = engine.subscribe(topic, (event) =>
        postMessage({ subscription, event } satisfies Delivery),
      );
      subscriptions.set(subscription, stop);
    },
    unsubscribe(subscription) {
      subscriptions.get(subscription)?.();
      subscriptions.delete(subscription);
    },
  };
  expose(wire, {
    postMessage,
    addEventListener: channel.addEventListener.bind(channel),
    removeEventListener: channel.removeEventListener.bind(channel),
  });

  return () => {
    open = false;
    subscriptions.forEach((stop) => stop());
    channel.close();
  };
}
