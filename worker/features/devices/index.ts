import { readInvitation } from "../../../relay/link/invitation.ts";
import type { Feature, FeatureHost, LiveSession } from "../../feature.ts";
import type { Files, Ground } from "../../ports.ts";
import { nameOf } from "../../protocol/paths.ts";
import { runnerIdOf } from "../../protocol/runner-runtime.ts";
import type { SessionSummary } from "../../protocol/summary.ts";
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
  /** By a runtime's files, which stay the same however it is wrapped. */
  const opened = new WeakMap<Files, RemoteSession>();
  /** A session that has moved away keeps its last, since the runner still has the checkout. */
  const remotes = new WeakMap<LiveSession, RemoteSession>();

  function remoteOf(session: LiveSession): RemoteSession | undefined {
    const remote = opened.get(session.runtime.files) ?? remotes.get(session);
    if (remote) remotes.set(session, remote);
    return remote;
  }

  /** To the runner, a conversation and its subagents are one session. */
  function familyOf({ journal }: LiveSession): LiveSession[] {
    const rootOf = ({ id, parentId = id }: SessionSummary): string => parentId;
    const root = rootOf(journal.summary);
    return host.sessions.all.filter((one) => rootOf(one.journal.summary) === root);
  }

  async function tidyAfterTask(session: LiveSession): Promise<void> {
    const remote = remoteOf(session);
    const { task, lastOutcome } = session.journal.summary;
    // The next task may have begun while this one's end was being stored.
    if (!remote || task) return;
    remote.endTask();
    const isAtRest = (): boolean => familyOf(session).every(({ journal }) => !journal.summary.task);
    const isKept = (id: string): boolean =>
      !isAtRest() || familyOf(session).some((one) => remoteOf(one)?.owns(id, one.journal.summary));
    if (isAtRest()) await remote.endStrays(isKept);
    if (isAtRest() && lastOutcome !== "completed")
      await remote.runtime.checkpoints?.setWorking(false);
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
      if (remote) opened.set(remote.runtime.files, remote);
      return remote?.runtime;
    },

    pairedRunners: () => runners.all,
    fetchThrough: (runner) => (own ? undefined : remoteFetch(runners.connectionTo(runner))),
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
    onTaskEnd: (session) => void tidyAfterTask(session).catch(() => {}),
    onDelete(session) {
      const remote = remoteOf(session);
      if (!session.journal.summary.parentId || remote?.isGuest) remote?.release();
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
