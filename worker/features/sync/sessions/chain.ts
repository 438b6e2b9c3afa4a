import { gunzipSync, gzipSync } from "fflate";
import { z } from "zod";
import type { Files } from "../../../ports.ts";
import { digestOf } from "../../../protocol/digest.ts";
import { FloeError } from "../../../protocol/failure.ts";
import type { TracePage, TraceRecord } from "../../../protocol/trace.ts";
import { checkForeign } from "../../../state/foreign-records.ts";
import {
  chainPath,
  type Head,
  type Instalment,
  INSTALMENT_VERSION,
  parseInstalment,
  readSigned,
  type Signed,
} from "../../../state/instalments/format.ts";
import { decodeText, encodeText } from "../../../state/text.ts";
import { writeJson } from "../stored.ts";

export interface Run extends TracePage {
  id: string;
}

/** An instalment with all that is stored and sent of it. */
export interface Packed {
  instalment: Instalment;
  signed: Signed;
  body: Uint8Array;
  runs: Run[];
}

export type Draft = Pick<Instalment, "author" | "filesProblem" | "partial" | "next"> &
  Partial<Pick<Instalment, "steps" | "scratchpad" | "granted">> & { runs: Run[] };

const bodySchema = z.array(z.array(z.unknown()));

/** Enough to tell whether two traces went the same way, also if a backup has masked one. */
export function stampOf(record: TraceRecord | undefined): string {
  if (!record) return "";
  return `${record.timestamp} ${record.type === "session_meta" ? "" : record.payload.type}`;
}

/** Fails with `bad_trace` or a `ZodError` unless the body holds the instalment's records. */
export function runsIn({ runs }: Instalment, body: Uint8Array): Run[] {
  const lists = bodySchema.parse(JSON.parse(decodeText(body)));
  return runs.map(({ id, start, count }, index) => {
    const records = checkForeign(id, lists[index] ?? []);
    if (records.length === count) return { id, start, records };
    throw new FloeError("bad_trace", `Records of ${id} are missing.`);
  });
}

/** One conversation's instalments on this device. */
export class Chain {
  /** The `count` at which the traces here were last seen to agree with it. */
  agreedAt = 0;

  constructor(
    private readonly files: Files,
    readonly session: string,
    public head: Head,
  ) {}

  static begin(files: Files, session: string, line: string, home: string): Chain {
    const empty = { count: 0, hash: "", tips: [], granted: [] };
    const head = { version: INSTALMENT_VERSION, line, author: home, home, ...empty };
    return new Chain(files, session, head);
  }

  lengthOf(id: string): number {
    return this.head.tips.find((tip) => tip.id === id)?.length ?? 0;
  }

  /** Whether it is the next one, by the device that may write that. */
  isFollowedBy({ previous, author, runs, steps }: Instalment): boolean {
    const numbers = [this.head.checkpoint ?? -1, ...steps.map(({ checkpoint }) => checkpoint)];
    return (
      previous === this.head.hash &&
      author === this.head.home &&
      new Set(runs.map(({ id }) => id)).size === runs.length &&
      runs.every(({ id, start }) => start === this.lengthOf(id)) &&
      steps.every(({ checkpoint }, index) => checkpoint > (numbers[index] ?? 0))
    );
  }

  async pack({ runs, ...draft }: Draft): Promise<Packed> {
    const { line, count: index, hash: previous } = this.head;
    const body = encodeText(JSON.stringify(runs.map(({ records }) => records)));
    const instalment: Instalment = {
      ...{ session: this.session, line, index, previous, steps: [], scratchpad: [], granted: [] },
      ...draft,
      body: await digestOf(body),
      runs: runs.map(({ id, start, records }) => ({ id, start, count: records.length })),
    };
    const text = JSON.stringify({ version: INSTALMENT_VERSION, ...instalment });
    return { instalment, signed: { text }, body, runs };
  }

  /** The head is written last, so an instalment is there whole or not at all. */
  async append({ instalment, signed, body, runs }: Packed, left = this.head.left): Promise<void> {
    const { index, author, next = author, partial, filesProblem, steps, granted } = instalment;
    await Promise.all([
      this.files.write(chainPath(this.session, `${index}.gz`), gzipSync(body)),
      writeJson(this.files, chainPath(this.session, `${index}.json`), signed),
    ]);
    const tips = new Map(this.head.tips.map((tip) => [tip.id, tip]));
    for (const { id, start, records } of runs) {
      tips.set(id, { id, length: start + records.length, stamp: stampOf(records.at(-1)) });
    }
    await this.update({
      ...{ count: index + 1, author, home: next, partial, filesProblem, left },
      hash: await digestOf(encodeText(signed.text)),
      tips: [...tips.values()],
      checkpoint: steps.at(-1)?.checkpoint ?? this.head.checkpoint,
      granted: [...this.head.granted, ...granted],
    });
  }

  async update(changes: Partial<Head>): Promise<void> {
    const head = { ...this.head, ...changes };
    await writeJson(this.files, chainPath(this.session, "head.json"), head);
    this.head = head;
  }

  async read(index: number): Promise<Omit<Packed, "runs">> {
    const signed = await readSigned(this.files, this.session, index);
    const body = gunzipSync(await this.files.read(chainPath(this.session, `${index}.gz`)));
    return { instalment: parseInstalment(signed.text), signed, body };
  }

  /** Each trace from the given record or an earlier one on. It reads no further back than that. */
  async gather(wanted: Map<string, number>): Promise<Map<string, TracePage>> {
    const open = new Map(wanted);
    const found = new Map<string, Run[]>([...wanted.keys()].map((id) => [id, []]));
    for (let index = this.head.count - 1; index >= 0 && open.size > 0; index--) {
      const { instalment, body } = await this.read(index);
      for (const run of runsIn(instalment, body).filter(({ id }) => open.has(id))) {
        found.get(run.id)?.push(run);
        if (run.start <= (open.get(run.id) ?? 0)) open.delete(run.id);
      }
    }
    return new Map(
      [...found].map(([id, runs]) => {
        const records = runs.toReversed().flatMap((run) => run.records);
        return [id, { start: runs.at(-1)?.start ?? 0, records }];
      }),
    );
  }
}
