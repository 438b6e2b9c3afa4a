import { wrap } from "comlink";
import { LastingClient } from "../../worker/protocol/client/lasting.ts";
import type { Delivery, EngineWire } from "../../worker/protocol/tabs.ts";

/** A tab's client of whichever engine welcomed it last. */
export class RemoteClient extends LastingClient {
  #channel?: BroadcastChannel;

  attach(channelName: string): void {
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
