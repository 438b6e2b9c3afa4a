import { Audience } from "../../../protocol/audience.ts";
import type { EventOf } from "../../../protocol/client/index.ts";
import { noSpace, type SyncPart } from "../part.ts";
import type { Driver } from "./driver.ts";

/** Lets each member of a space use the sessions whose home is another. */
export const drive: SyncPart = (sync, host) => {
  const audience = new Audience<EventOf<{ name: "homes" }>>();
  let driver: Driver | undefined;

  function publish(): void {
    audience.tell({ type: "homes", self: sync.space?.self.id, homes: driver?.homes ?? [] });
  }

  async function followSpace(): Promise<Driver | undefined> {
    const code = sync.space && (await import("./driver.ts"));
    const { space } = sync;
    if (driver && driver.space.signal !== space?.signal) {
      driver.close();
      driver = undefined;
    }
    if (space && code) driver ??= new code.Driver(sync, host, space, publish);
    driver?.update();
    publish();
    return driver;
  }

  sync.onChange(() => void followSpace().catch(() => {}));
  sync.receive(async (member, peer) => {
    const serving = driver ?? (await followSpace());
    if (!serving) throw noSpace();
    return serving.receive(member, peer);
  });

  return {
    async load() {
      await followSpace();
    },
    topics: {
      homes(_topic, listener, signal) {
        audience.join(listener, signal);
        publish();
      },
    },
  };
};
