import type { Routing } from "../feature.ts";
import type { Client, EventOf, Topic } from "../protocol/client/index.ts";
import { topicAfter } from "../protocol/client/lasting.ts";

/** What clients talk to: the engine itself, until a feature puts a detour in front of it. */
export function createRouting(makeLocal: () => Client): Routing {
  let made: Client | undefined;
  let detour: Client | undefined;
  const local = (): Client => (made ??= makeLocal());
  const current = (): Client => detour ?? local();
  const reopeners = new Set<() => void>();

  function subscribe(first: Topic, listener: (event: EventOf<Topic>) => void): () => void {
    let topic = first;
    const open = (): (() => void) =>
      current().subscribe(topic, (event) => {
        topic = topicAfter(topic, event);
        listener(event);
      });
    let close = open();
    const reopen = (): void => {
      close();
      close = open();
    };
    reopeners.add(reopen);
    return () => {
      reopeners.delete(reopen);
      close();
    };
  }

  return {
    get local() {
      return local();
    },
    client: {
      submit: (name, input, id) => current().submit(name, input, id),
      query: (name, input) => current().query(name, input),
      subscribe,
    },
    divert(next) {
      detour = next;
      for (const reopen of [...reopeners]) reopen();
    },
  };
}
