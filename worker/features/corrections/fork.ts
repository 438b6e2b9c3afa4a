import type { FeatureHost, LiveSession } from "../../feature.ts";
import { FloeError } from "../../protocol/failure.ts";
import type { ModelRef } from "../../protocol/model.ts";
import { runnerIdOf } from "../../protocol/runner-runtime.ts";
import { MAX_TITLE_LENGTH } from "../../protocol/settings.ts";
import type { SessionSummary } from "../../protocol/summary.ts";
import type { SessionMeta } from "../../protocol/trace.ts";
import { beforeOpenStep, meansHere } from "./fork-copy.ts";
import { copyGround } from "./fork-files.ts";
import { eventOf, lastEvent, type Numbered, readStanding } from "./history.ts";

const TITLE_SUFFIX = " (fork)";
const AFTER_A_REPLY: unknown[] = ["request_begin", "compaction_begin", "task_end"];

export async function forkSession(
  host: FeatureHost,
  source: LiveSession,
  at = Infinity,
): Promise<SessionSummary> {
  const standing = await readStanding(source.journal, at);
  if (!source.isHere && at === Infinity) {
    return forkWith(host, source, { carried: beforeOpenStep(standing) });
  }
  const carried = throughReply(standing, at);
  const checkpoint = lastEvent(carried, "checkpoint")?.checkpoint;
  return forkWith(host, source, { carried, checkpoint });
}

/** Without a checkpoint the fork gets the files as they are, and without a model the source's. */
export async function forkWith(
  host: FeatureHost,
  source: LiveSession,
  { carried, checkpoint, model }: { carried: Numbered[]; checkpoint?: number; model?: ModelRef },
): Promise<SessionSummary> {
  const { summary: original } = source.journal;
  const means = source.isHere ? undefined : await meansHere(host, original);
  const settings = {
    ...original.settings,
    model: model ?? means?.model ?? original.settings.model,
  };
  const summary = { ...original, settings, runtime: means?.runtime ?? original.runtime };

  // A runner works only in the folders that it shares, so there a fork gets no copy.
  const workspace = runnerIdOf(summary.runtime) ? summary.workspace : undefined;
  const { runtime } = source;
  const { session: fork, meta } = await host.newSession(summary, {
    workspace,
    runtime: means?.runtime ?? runtime.id,
  });
  try {
    if (!workspace) await copyGround(runtime, fork.runtime, checkpoint);
    carryOver(carried, summary, fork, meta);
    const { title, pinned: _pinned, archived: _archived, ...kept } = settings;
    await fork.record({ type: "session_update", ...kept, title: forkTitle(title) });
  } catch (thrown) {
    await host.sessions.remove(meta.session_id);
    throw thrown;
  }
  return fork.journal.summary;
}

/** Appends another session's records, with `meta` opening each of its segments. */
export function carryOver(
  carried: Numbered[],
  summary: SessionSummary,
  fork: LiveSession,
  meta: SessionMeta,
): void {
  for (const numbered of carried) {
    const { record } = numbered;
    if (record.type === "session_meta") {
      // Where requests do not name their model, the segment says whose reasoning it holds.
      const { provider, model_id } = record.payload;
      fork.journal.append({ ...meta, provider, model_id, forked_from: summary.id });
    } else if (!eventOf(numbered)?.type.startsWith("checkpoint")) {
      fork.journal.appendCopies([record], record.copy === "kept" ? "kept" : "forked");
    }
  }
  for (const key of summary.removed ?? []) fork.journal.append({ type: "attachment_removed", key });
}

/** A reply takes the results of its calls with it, and the task's end if it was the last. */
function throughReply(standing: Numbered[], at: number): Numbered[] {
  const reply = standing.findLastIndex((numbered) => {
    const event = eventOf(numbered);
    return numbered.sequence <= at && event?.type === "request_begin" && !event.aside;
  });
  if (reply < 0) throw new FloeError("no_exchange", "There is no reply to fork from yet.");
  const types = standing.map((numbered) => eventOf(numbered)?.type);
  const next = types.findIndex((type, index) => index > reply && AFTER_A_REPLY.includes(type));
  if (next < 0) throw new FloeError("busy", "That reply is not finished yet.");
  return standing.slice(0, types[next] === "task_end" ? next + 1 : next);
}

function forkTitle(title: string): string {
  if (title.endsWith(TITLE_SUFFIX)) return title;
  return title.slice(0, MAX_TITLE_LENGTH - TITLE_SUFFIX.length).toWellFormed() + TITLE_SUFFIX;
}
