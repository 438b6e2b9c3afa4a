import { readInvitation } from "../../../relay/link/invitation.ts";
import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import type { Ground } from "../../ports.ts";
import { nameOf } from "../../protocol/paths.ts";
import { runnerIdOf } from "../../protocol/runner-runtime.ts";
import { tenancyOf } from "../../state/tenancy.ts";
import { asFloeError } from "./connection.ts";
import { DirectConnection } from "./direct-connection.ts";
import { remoteFetch, remoteWeb } from "./remote-fetch.ts";
import { RemoteSession } from "./remote-session.ts";
import { Runners } from "./runners.ts";

/** Pairs with runners, and gives sessions their shells. An engine without a link has none. */
export function devices(host: FeatureHost): Feature {
  const { files, clock, link } = host;
  if (!link) return {};
  const { runner: own } = link;
  const runners = new Runners(files, link);
  const remotes = new Map<string, RemoteSession>();

  function remoteOf({ journal, runtime }: LiveSession): RemoteSession | undefined {
    const isRemote = own !== undefined || runnerIdOf(runtime.id) !== undefined;
    return isRemote ? remotes.get(journal.summary.id) : undefined;
  }

  function open(ground: Ground, id?: string): RemoteSession | undefined {
    if (own) {
      const tenancy = tenancyOf(host, nameOf(ground.scratchpad));
      const { workspace, ...place } = own.open(tenancy, ground.workspace, id);
      const connection = new DirectConnection(place.handle, place.description);
      return new RemoteSession(connection, { ...ground, workspace }, { files, clock }, place.id);
    }
    const runner = runnerIdOf(id);
    if (runner === undefined) return undefined;
    return new RemoteSession(runners.connectionTo(runner), ground, { files, clock });
  }

  return {
    load: () => runners.load(),

    openRuntime(ground, id) {
      const remote = open(ground, id);
      if (remote) remotes.set(nameOf(ground.scratchpad), remote);
      return remote?.runtime;
    },

    pairedRunners: () => runners.all,
    fetchThrough: (runner) => (own ? host.fetch : remoteFetch(runners.connectionTo(runner))),
    webThrough(runner) {
      const id =
        runner ??
        runners.all.find(
          ({ status, record }) => status.state === "online" && record.rights.includes("shell"),
        )?.record.id;
      return id === undefined ? undefined : remoteWeb(runners.connectionTo(id));
    },

    onTaskStart: (session, stopped) => remoteOf(session)?.beginTask(stopped),
    betweenTurns: (session, stopped) => remoteOf(session)?.reachable(stopped),
    onTaskEnd(session) {
      const { journal } = session;
      // The next task may have begun while this one's end was being stored.
      if (journal.summary.task) return;
      const listed = (): string[] =>
        journal.summary.jobs?.flatMap((job) => job.commandId ?? []) ?? [];
      remoteOf(session)
        ?.endTask(listed, journal.summary.lastOutcome !== "completed")
        .catch(() => {});
    },
    onDelete(session) {
      remoteOf(session)?.release();
      remotes.delete(session.journal.summary.id);
    },

    commands: {
      "runner.pair": ({ link, name }) => runners.pair(link, name),
      "runner.cancelPairing": () => runners.cancelPairing(),
      "runner.rename": ({ runner, name }) => runners.rename(runner, name),
      "runner.retry": ({ runner }) => runners.paired(runner).retry(),
      "runner.unpair": ({ runner }) => runners.unpair(runner),
      "runner.renameDevice": ({ runner, ...device }) =>
        runners.paired(runner).call("device.rename", device),
      "runner.revokeDevice": ({ runner, id }) =>
        runners.paired(runner).call("device.revoke", { id }),
    },

    queries: {
      "runner.readLink"({ link }) {
        try {
          return { relay: new URL(readInvitation(link).relay).host };
        } catch (thrown) {
          throw asFloeError(thrown);
        }
      },
      "runner.devices": ({ runner }) => runners.paired(runner).call("device.list", {}),
      async "runner.folders"({ runner, path }) {
        const entries = await runners.paired(runner).call("file.list", { path });
        return entries.filter(({ kind }) => kind === "directory").map(({ name }) => name);
      },
    },

    topics: {
      devices: (_topic, listener, signal) => runners.subscribe(listener, signal),
    },
  };
}
