// Takes up a conversation that was given to this device, once its chain says so too.
import type { LiveSession } from "../../../feature.ts";
import type { Entry } from "../../../loop/journal.ts";
import type { Version } from "../../../protocol/checkpoints.ts";
import { digestOf } from "../../../protocol/digest.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { listPaths } from "../../../protocol/markers.ts";
import { runnerIdOf } from "../../../protocol/runner-runtime.ts";
import type { SessionSummary } from "../../../protocol/summary.ts";
import type { FileHistory } from "../../../state/instalments/file-history.ts";
import { scratchpadDirectory, temporaryWorkspace } from "../../../state/layout.ts";
import { encodeText } from "../../../state/text.ts";
import type { Space } from "../part.ts";
import type { Chain } from "./chain.ts";
import { carriesWorkspace, isTemporary, openOwnRuntime } from "./folders.ts";
import { mergeInto } from "./merge.ts";
import type { Shelf } from "./shelf.ts";

export function isArriving({ device }: Shelf, chain: Chain, root: LiveSession): boolean {
  const { home } = root.journal.summary;
  const isGiven = chain.head.home === device && chain.agreedAt === chain.head.count;
  return isGiven && home?.arriving === true && home.device === device && !root.closing.aborted;
}

/** Each step can be repeated, and the record that makes it this device's comes last. */
export async function arrive(
  shelf: Shelf,
  chain: Chain,
  root: LiveSession,
  space?: Space,
): Promise<void> {
  const { host, device } = shelf;
  const { author, left } = chain.head;
  const giver = space?.members.find(({ id }) => id === author);
  if (author !== device && !giver?.rights.includes("shell")) {
    throw new FloeError("forbidden", "The device that gave it may not run commands here.");
  }

  const { summary } = root.journal;
  const { id, runtime } = summary;
  const history = await shelf.historyOf(id);
  const scratchpad = scratchpadDirectory(summary, id);
  const stale = await shelf.scratchpads.scan(scratchpad);
  await mergeInto(host.files, scratchpad, stale, history.scratchpad);
  if (runnerIdOf(runtime) !== undefined || (left && !carriesWorkspace({ ...summary, ...left }))) {
    // Its real folder has not moved. Only a runner checks a path, so any other is this device's own note.
    const workspace =
      runnerIdOf(runtime) === undefined && left ? left.workspace : summary.workspace;
    return host.sessions.homes.takeUp(id, { type: "home_settled", workspace, runtime });
  }

  const { workspace, base } = await placeFor(shelf, chain, summary, history);
  const beside = await mergeInto(host.files, workspace, base, history.workspace);
  const local = await openOwnRuntime(host, summary, workspace).checkpoints?.take();
  const checkpoints = local === undefined ? undefined : { carried: history.latest + 1, local };
  const stayed = [...history.workspace].flatMap(([path, { kind }]) =>
    kind === "unkept" && author !== device ? [path] : [],
  );
  const settled = { type: "home_settled", workspace, runtime, checkpoints } as const;
  await host.sessions.homes.takeUp(id, settled, [
    ...tell(chain.head.filesProblem && `Not all files came along. ${chain.head.filesProblem}`),
    ...tell(stayed.length > 0 && `${STAYED}\n${listPaths(stayed)}`),
    ...tell(beside.length > 0 && `${CONFLICT}\n${listPaths(beside)}`),
  ]);
}

const STAYED =
  "These stayed on the other device, so here they are missing or out of date. Each is ignored " +
  "by git, a link, over 16 MiB, or has too long a name:";
const CONFLICT =
  "Some files were also changed on this device. They were left as they are, " +
  "and this conversation's versions stand beside them:";

/** The model hears it with the news of the move: a message here would end an open question. */
function tell(message: string | false | undefined): Entry[] {
  if (!message) return [];
  return [{ type: "extension_notice", source: "sync", message }];
}

/** It goes back to the folder that it left. Otherwise it gets one that no other conversation uses. */
async function placeFor(
  { host }: Shelf,
  { head: { left, hash } }: Chain,
  summary: SessionSummary,
  history: FileHistory,
): Promise<{ workspace: string; base: Map<string, Version> }> {
  if (left && (await host.files.stat(left.workspace))) {
    return { workspace: left.workspace, base: new Map(history.list(left.checkpoint)) };
  }
  const isFree = isTemporary(summary.workspace) && !(await host.files.stat(summary.workspace));
  const own = temporaryWorkspace(summary, await digestOf(encodeText(hash)));
  return { workspace: isFree ? summary.workspace : own, base: new Map() };
}
