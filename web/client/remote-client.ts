import { wrap } from "comlink";
import { LastingClient } from "../../worker/protocol/client/lasting.ts";
import type { Delivery, EngineWire } from "../../worker/protocol/tabs.ts";

/** A tab's client of the newest engine that has welcomed it. */
export class RemoteClient extends LastingClient {
  #channel?: BroadcastChannel;
  #epoch = 0;

  /** For when an engine starts: if the storage was cleared, epochs are counted afresh. */
  forgetEpoch(): void {
    this.#epoch = 0;
  }

  attach({ channel: channelName, epoch }: { channel: string; epoch: number }): void {
    // An engine that was replaced while its tab slept still answers the hellos that waited for it.
    if (epoch < this.#epoch) return;
    this.#epoch = epoch;
    if (this.#channel?.name === channelName) return;
    this.#channel?.close();
    const channel = (this.#channel = new BroadcastChannel(channelName));
    channel.addEventListener("message", ({ data }: MessageEvent<Delivery | object>) => {
      if ("subscription" in data) this.deliver(data.subscription, data.event);
    });
    this.use(
      wrap<EngineWire>({
        addEventListener: channel.addEventListener.bind(channel),
        removeEventListener: channel.removeEventListener.bind(channel),
        // Comlink says goodbye when its proxy is collected, and posting on a closed channel throws.
        postMessage: (message: unknown) => {
          if (channel === this.#channel) channel.postMessage(message);
        },
      }),
    );
  }
}
