import { type CommitObject, expandOid, readCommit } from "isomorphic-git";
import { fatal, type Repository } from "./repository.ts";
import { readStashes } from "./stash-list.ts";

export interface Commit extends CommitObject {
  oid: string;
}

export function subjectOf({ message }: CommitObject): string {
  return (message.trim().split("\n\n")[0] ?? "").replaceAll("\n", " ");
}

/** The commit that a name such as `main~2^` stands for, if any. */
export async function findRevision(
  repository: Repository,
  revision: string,
): Promise<string | undefined> {
  const [, name = "", steps = ""] = /^(.*?)((?:[~^]\d*)*)$/s.exec(revision) ?? [];
  const stash = /^stash@\{(\d+)\}$/.exec(name);
  let oid = stash
    ? (await readStashes(repository))[Number(stash[1])]?.oid
    : name.includes("..")
      ? undefined
      : await repository.lookUp(name === "@" ? "HEAD" : name);
  if (/^[\da-f]{4,}$/.test(name))
    oid ??= await expandOid({ ...repository.at, oid: name }).catch(() => undefined);
  // Reading follows an annotated tag to its commit.
  oid &&= (await readCommit({ ...repository.at, oid }).catch(() => undefined))?.oid;
  for (const [, step, digits] of steps.matchAll(/([~^])(\d*)/g)) {
    const number = Number(digits || 1);
    const [times, parent] = step === "~" || number === 0 ? [number, 0] : [1, number - 1];
    for (let done = 0; oid && done < times; done++)
      oid = (await repository.commit(oid)).parent[parent];
  }
  return oid;
}

export async function resolveRevision(repository: Repository, revision: string): Promise<string> {
  const oid = await findRevision(repository, revision);
  if (oid) return oid;
  if (revision === "HEAD")
    throw fatal(`your current branch '${await repository.branch()}' does not have any commits yet`);
  throw fatal(
    `ambiguous argument '${revision}': unknown revision or path not in the working tree.`,
  );
}

/** Revisions come first. Without `--`, they end at the first operand that is not one. */
export async function splitOperands(
  repository: Repository,
  { operands, dashesAt }: { operands: string[]; dashesAt?: number },
): Promise<{ revisions: string[]; paths: string[] }> {
  let count = dashesAt ?? 0;
  for (const operand of dashesAt === undefined ? operands : []) {
    const isRange = /^(?!\.\.(\/|$))[^:]*\.\.(?!\/)/.test(operand) && !operand.includes("/..");
    if (!isRange && !(await findRevision(repository, operand))) {
      const exists = await repository.call.fs.exists(
        `${repository.root}/${repository.pathOf(operand)}`,
      );
      if (exists || [...(await repository.index()).keys()].some(repository.filterOf([operand])))
        break;
    }
    count++;
  }
  return { revisions: operands.slice(0, count), paths: operands.slice(count) };
}

/** The commits that `tips` reach, newest first. */
export async function* history(repository: Repository, tips: string[]): AsyncGenerator<Commit> {
  const seen = new Set<string>();
  const waiting: Commit[] = [];

  async function enqueue(oids: string[]): Promise<void> {
    for (const oid of oids) {
      if (!seen.has(oid)) waiting.push({ ...(await repository.commit(oid)), oid });
      seen.add(oid);
    }
    waiting.sort((a, b) => b.committer.timestamp - a.committer.timestamp);
  }

  await enqueue(tips);
  for (let commit; (commit = waiting.shift());) {
    yield commit;
    await enqueue(commit.parent);
  }
}

export async function ancestorsOf(repository: Repository, tips: string[]): Promise<Set<string>> {
  const oids = new Set<string>();
  for await (const { oid } of history(repository, tips)) oids.add(oid);
  return oids;
}

export async function mergeBase(
  repository: Repository,
  ours: string,
  theirs: string,
): Promise<string> {
  const reached = await ancestorsOf(repository, [ours]);
  if (reached.has(theirs)) return theirs;
  const shared: Commit[] = [];
  for await (const commit of history(repository, [theirs])) {
    if (reached.has(commit.oid)) shared.push(commit);
  }
  // Commits of one second come in any order, so the first may be an ancestor of another.
  const parents = new Set(shared.flatMap(({ parent }) => parent));
  const base = shared.find(({ oid }) => !parents.has(oid));
  if (!base) throw fatal("refusing to merge unrelated histories");
  return base.oid;
}
