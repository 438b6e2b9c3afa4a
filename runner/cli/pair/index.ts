import type { Command } from "commander";
import { RIGHTS } from "../../../relay/link/terms.ts";
import { toFailure } from "../../../worker/protocol/failure.ts";
import { dataRoot } from "../../node/data-root.ts";
import { shareRoot } from "../../node/resident/share.ts";
import { type Runner, type RunnerOptions, startRunner } from "../../pair/runner.ts";
import { withRootOption } from "../options.ts";
import { oneLine } from "../printable.ts";
import { stopRequested } from "../serving.ts";
import { type Words, wordsFor } from "../words/index.ts";
import { explain } from "../words/translate.ts";
import { describeInvitation } from "./invitation.ts";
import { Keyboard, spaced } from "./keyboard.ts";
import { describeWork } from "./news.ts";
import { findRoute, type Route } from "./route.ts";

interface Flags {
  relay?: string;
  app?: string;
  confine?: boolean;
  yes?: boolean;
  root?: string;
}

export function define(command: Command): void {
  withRootOption(command)
    .argument("[dir...]", "the folders to share (default: this one)")
    .option("--relay <url>", "the relay to use (default: a local one, started if need be)")
    .option("--app <url>", "where the app is hosted (default: the relay's origin)")
    .option("--confine", "keep commands inside the shared folders (Linux, with bubblewrap)")
    .option("-y, --yes", "give the first device every right, without asking")
    .action(async (folders: string[], flags: Flags) => {
      const route = await findRoute(flags);
      try {
        await serve(folders.length > 0 ? folders : ["."], route, flags);
      } finally {
        await route.server?.close();
      }
    });
}

async function serve(folders: string[], route: Route, flags: Flags): Promise<void> {
  const stopped = stopRequested();
  const words = await wordsFor(dataRoot(flags.root));
  const { pair: say } = words;
  let trustsNext = flags.yes;
  const invite = (): void => console.log(describeInvitation(route, runner.invite(), say));

  const runner: Runner = await startRunner({
    dataRoot: dataRoot(flags.root),
    folders,
    confine: flags.confine,
    relay: route.dialled,
    // A link is shown only once it would work.
    onRelay: relayReporter(route.dialled, words, invite),
    onDevice: ({ name, rights }, event) =>
      console.log(say.attendance[event](name, rights.join(", "))),
    onWork: (session, event) => console.log(describeWork(session, event, words)),
    async approve(offer, signal) {
      const isTrusted = trustsNext;
      trustsNext = false;
      const rights = isTrusted ? [...RIGHTS] : await keyboard.approve(offer, signal);
      const granted = say.paired(offer.name, spaced(offer.code), rights.join(", "));
      console.log(rights.length > 0 ? granted : say.declined(offer.name));
      return rights;
    },
  });
  // The runner is of use without it, for example where a disk cannot hold a socket.
  const held = shareRoot(dataRoot(flags.root)).catch((thrown: unknown) => {
    console.log(say.noSchedules(oneLine(explain(toFailure(thrown), words))));
  });
  const keyboard = new Keyboard(say, invite);

  if (route.server) console.log(say.running(route.server.url));
  console.log(say.sharing(oneLine(runner.folders.join(", "))));
  console.log(flags.confine ? say.confined : say.unconfined);
  for (const problem of runner.problems) {
    console.log(say.stranded(oneLine(explain(problem, words))));
  }
  await stopped;
  keyboard.close();
  await runner.close();
  await (await held)?.close();
}

/** Says when the relay is lost and found, but not each try in between. */
function relayReporter(
  relay: string,
  words: Words,
  onFirstContact: () => void,
): RunnerOptions["onRelay"] {
  let hasConnected = false;
  let isLost = false;
  return (problem) => {
    if (problem && !isLost) console.log(words.pair.relayLost(explain(problem, words), relay));
    else if (!problem && hasConnected) console.log(words.pair.relayFound);
    else if (!problem) onFirstContact();
    isLost = problem !== undefined;
    hasConnected ||= !isLost;
  };
}
