import { describe } from "../../../relay/link/error.ts";
import { relayAddress } from "../../../relay/link/invitation.ts";
import type { Feature } from "../../feature.ts";
import { FloeError } from "../../protocol/failure.ts";
import { type Hub, loadCore } from "./hub.ts";
import { readSyncLink } from "./invitation-link.ts";
import type { Membership } from "./membership.ts";
import { noSpace } from "./part.ts";

function addressOf(relay: string): string {
  try {
    return relayAddress(relay);
  } catch (thrown) {
    throw new FloeError("bad_relay", describe(thrown).message);
  }
}

/** The client protocol's side of the space. */
export function answers(hub: Hub): Feature {
  let joining: AbortController | undefined;

  function space(): Membership {
    if (hub.space) return hub.space;
    throw noSpace();
  }

  function showCode(code: string | undefined): void {
    hub.code = code;
    hub.publish();
  }

  return {
    load: () => hub.load(),
    onStart: () => void hub.space?.start(),

    commands: {
      async "sync.create"({ relay, ...founding }) {
        if (hub.space) throw new FloeError("in_space", "This device already syncs.");
        await hub.ensureSpace({ ...founding, relay: addressOf(relay) }, { probes: true });
      },
      "sync.changeRelay": ({ relay, pass }) => hub.changeRelay({ relay: addressOf(relay), pass }),
      "sync.invite": ({ relay }) =>
        space()
          .start()
          .room.invite(relay && addressOf(relay)),
      "sync.answer": (answer) => space().start().room.answer(answer),

      async "sync.join"({ link, name }) {
        const invitation = readSyncLink(link);
        if (invitation.room === hub.space?.self.room) {
          throw new FloeError("own_link", "This device made the link. Open it on the other one.");
        }
        hub.checkIsFree();
        joining?.abort();
        const { signal } = (joining = new AbortController());
        try {
          const [{ askToJoin }, ports] = await Promise.all([loadCore(), hub.link()]);
          const asking = { ...invitation, ...ports, name, signal, onCode: showCode };
          await hub.enter(await askToJoin(asking));
        } finally {
          if (joining.signal === signal) showCode(undefined);
        }
      },
      "sync.cancelJoining": () => joining?.abort(),
      "sync.enter": ({ welcome }) => hub.enter(welcome),

      "sync.rename": ({ id, name }) => space().group.rename(id, name),
      async "sync.revoke"({ id }) {
        if (id === space().self.id) await hub.leave();
        else await space().group.revoke(id);
      },
      "sync.leave": async () => ({ told: await hub.leave() }),
      "sync.now": (wishes) => space().start().replica.flush(wishes),
    },

    queries: {
      "sync.readLink": ({ link }) => ({ relay: new URL(readSyncLink(link).relay).host }),
      async "sync.applicant"(about) {
        return hub.space?.self ?? (await loadCore()).apply((await hub.link()).secretKey, about);
      },
    },

    topics: {
      sync(_topic, listener, signal) {
        hub.audience.join(listener, signal);
        hub.publish();
      },
    },
  };
}
