import type { FeatureHost } from "../feature.ts";
import type { Tenancy } from "../ports.ts";

/** A subagent stays under its parent's name. One that is not listed yet is being made here. */
export function tenancyOf({ sessions }: Pick<FeatureHost, "sessions">, id: string): Tenancy {
  const session = sessions.find(id)?.journal.summary.parentId ?? id;
  return { session, epoch: sessions.find(session)?.journal.summary.home?.epoch ?? 1 };
}
