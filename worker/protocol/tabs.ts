// How the tabs of one browser find the engine and talk to it. A tab says hello on the lobby
// channel, and the engine's welcome names a channel for the two of them, which comlink then uses.
import type { EventOf, Topic } from "./client/index.ts";
import type { Failure, Result } from "./failure.ts";

export const CLIENT_PROTOCOL_VERSION = 1;

export const LOBBY_CHANNEL = "floe:lobby";

/** Held by the tab that hosts the engine. */
export const ENGINE_LOCK = "floe:engine";

/** Held by each tab for as long as it lives, so that the engine can tell when it is gone. */
export function tabLock(tabId: string): string {
  return `floe:tab:${tabId}`;
}

/** A worker ends without an event, but the browser frees its locks. */
export function lifelineLock(workerId: string): string {
  return `floe:lifeline:${workerId}`;
}

export type LobbyMessage =
  /** Repeated as a heartbeat. */
  | { type: "hello"; tabId: string }
  /** Of two engines that answer, the one with the higher epoch owns the storage. */
  | { type: "welcome"; tabId: string; version: number; channel: string; epoch: number }
  /** A new engine asks every tab to say hello. */
  | { type: "started" }
  | { type: "failed"; error: Failure };

/** `Client` without callbacks, which cannot cross a BroadcastChannel. */
export interface EngineWire {
  submit(name: string, input: unknown, id: string): Promise<Result<unknown>>;
  query(name: string, input: unknown): Promise<Result<unknown>>;
  subscribe(subscription: number, topic: Topic): void;
  unsubscribe(subscription: number): void;
}

/** Posted by the engine on a tab's channel, beside comlink's own messages. */
export interface Delivery {
  subscription: number;
  event: EventOf<Topic>;
}

/** The hosting page's one message to its worker: ports to what only a page can do. */
export interface PagePorts {
  /** The worker holds this lock while it lives, and sends the page one message once it has it. */
  lifeline: string;
  sandbox: MessagePort;
  container: MessagePort;
}
