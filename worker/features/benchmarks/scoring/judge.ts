// A model scores a run from the rubric, where the case has no check.sh.
import type { ArchiveEntry } from "../../../protocol/archive/entries.ts";
import { FULL_SCORE } from "../../../protocol/benchmarks.ts";
import { FloeError } from "../../../protocol/failure.ts";
import { isSameBytes } from "../../../state/file-tree.ts";
import { decodeText } from "../../../state/text.ts";
import type { Mask } from "../../../tools/mask.ts";
import { headOf, tailOf } from "../../../tools/output.ts";
import { type Asking, ask } from "../ask.ts";
import prompt from "./judge.md?raw";
import type { Mark } from "./mark.ts";

const TRIES = 3;
const NOTE_LENGTH = 1000;
const MAX_FILES = 200;
const MAX_SHOWN = { file: 30_000, all: 200_000 };
const VERDICT = /^[\s*#`]*score[\s*]*[:：][\s*]*(\d+(?:\.\d+)?)(?:\s*\/\s*100)?[\s*.`]*$/i;

interface Exhibits {
  task: string;
  rubric: string;
  /** The rubric's other files, such as a model answer. */
  references: { path: string; text: string }[];
  answer: string;
  /** The workspace before the run, and after it. */
  given: ArchiveEntry[];
  finished: ArchiveEntry[];
  /** A command may have written a secret into a file. */
  mask: Mask;
}

/** Only the last line counts, and not as a quotation: the reasons may repeat what the agent wrote. */
export function readVerdict(reply: string): Mark | undefined {
  const lines = reply.trim().split("\n");
  const score = Number(VERDICT.exec(lines.pop() ?? "")?.[1]);
  if (!(score <= FULL_SCORE)) return undefined;
  const reasons = tailOf(lines.join("\n").trim(), NOTE_LENGTH);
  return { score, model_judged: true, ...(reasons && { note: reasons }) };
}

export async function askJudge(asking: Asking, exhibits: Exhibits): Promise<Mark> {
  // About half of the window, at three characters a token.
  const question = dossierOf(exhibits, Math.min(MAX_SHOWN.all, asking.model.contextWindow * 1.5));
  for (let tries = 1; tries <= TRIES; tries++) {
    const mark = readVerdict(await ask(asking, prompt, question, "The judge"));
    if (mark) return mark;
  }
  throw new FloeError("bad_verdict", `The judge gave no score from 0 to 100 in ${TRIES} tries.`);
}

function dossierOf(
  { task, rubric, references, answer, given, finished, mask }: Exhibits,
  limit: number,
): string {
  const suffix = crypto.randomUUID().slice(0, 8);
  const tagged = (tag: string, body: string): string =>
    `<${tag}-${suffix}>\n${body}\n</${tag}-${suffix}>`;
  let room = limit;
  function excerpt(whole: string): string {
    const text = mask.apply(whole);
    const shown = headOf(text, Math.max(0, Math.min(room, MAX_SHOWN.file)));
    room -= shown.length;
    return shown === text ? text : `${shown}\n[${text.length - shown.length} more characters]`;
  }

  const isShown = ({ kind, path }: ArchiveEntry): boolean =>
    kind === "file" && !/(^|\/)(\.git|node_modules)\//.test(path);
  const before = new Map(given.filter(isShown).map(({ path, bytes }) => [path, bytes]));
  const files = finished.filter(isShown).map(({ path, bytes }) => {
    const old = before.get(path);
    before.delete(path);
    return {
      path,
      bytes,
      state: isSameBytes(bytes, old) ? "unchanged" : old ? "changed" : "new",
    };
  });
  // What the agent wrote has the first claim on the room.
  files.sort((a, b) => Number(a.state === "unchanged") - Number(b.state === "unchanged"));
  return [
    tagged("task", task),
    tagged("rubric", rubric),
    ...references.map(({ path, text }) => tagged("rubric", `${path}\n${excerpt(text)}`)),
    tagged("answer", excerpt(answer)),
    ...files.slice(0, MAX_FILES).map(({ path, bytes, state }) => {
      const text = decodeText(bytes);
      const body = text.includes("\0") ? `[binary, ${bytes.length} bytes]` : excerpt(text);
      return tagged("file", `${path} (${state})\n${body}`);
    }),
    ...(files.length > MAX_FILES ? [`${files.length - MAX_FILES} more files are not shown.`] : []),
    ...(before.size > 0 ? [tagged("deleted", [...before.keys()].join("\n"))] : []),
  ].join("\n\n");
}
