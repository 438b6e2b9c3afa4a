// A synced conversation is a chain of instalments, each signed by its home at the time. One holds
// the records that are new, its subagents' too, and what has changed among its files.
import { z } from "zod";
import type { Files } from "../../ports.ts";
import { isCovered } from "../../protocol/checkpoints.ts";
import { FloeError } from "../../protocol/failure.ts";
import { PLAIN_NAME } from "../foreign-records.ts";
import { readOptionalText } from "../optional-text.ts";

export const INSTALMENT_VERSION = 1;

/** Chains outlive a space, so that a copy keeps its files and can go on in another space. */
export const INSTALMENTS = "/.floe/instalments";
export const CHAINS = `${INSTALMENTS}/chains`;
export const CONTENTS = `${INSTALMENTS}/contents`;

const count = z.int().nonnegative();
const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);
export const idSchema = z.string().regex(PLAIN_NAME);

const changeSchema = z.object({
  path: z.string().refine((path) => isCovered(path) && !path.includes("\0")),
  after: z
    .discriminatedUnion("kind", [
      z.object({ kind: z.literal("file"), hash: hashSchema, size: count, mode: count.max(0o777) }),
      z.object({ kind: z.literal(["directory", "unkept"]) }),
    ])
    .optional(),
  by: z.enum(["agent", "rewind", "other"]),
});
export type CarriedChange = z.infer<typeof changeSchema>;
export type CarriedVersion = NonNullable<CarriedChange["after"]>;
export type Tree = Map<string, CarriedVersion>;

const instalmentSchema = z.object({
  session: idSchema,
  /** Random. It tells apart two chains that began under one session's id. */
  line: idSchema,
  index: count,
  /** The hash of the one before. */
  previous: z.string(),
  author: z.string(),
  /** The hash of its body, which holds the records of each run. */
  body: hashSchema,
  runs: z.array(z.object({ id: idSchema, start: count, count: count.min(1) })),
  /** What led to each checkpoint of the workspace from the one before. */
  steps: z.array(z.object({ checkpoint: count, changes: z.array(changeSchema) })),
  scratchpad: z.array(changeSchema),
  /** The wishes of other devices that its records fulfil. */
  granted: z.array(z.string()),
  /** Why the files are behind the records. */
  filesProblem: z.string().optional(),
  /** More must follow before any of it is shown. */
  partial: z.literal(true).optional(),
  /** The author of the next one, if that is another device. */
  next: z.string().optional(),
});
export type Instalment = z.infer<typeof instalmentSchema>;
export type Step = Instalment["steps"][number];

/** An instalment as it is hashed and signed. A device signs its own as it sends them. */
export const signedSchema = z.object({ text: z.string(), signature: z.string().optional() });
export type Signed = z.infer<typeof signedSchema>;

/** All that a device needs to know of a chain in order to extend it. */
export interface Head {
  version: number;
  line: string;
  count: number;
  /** Of the last instalment. */
  hash: string;
  author: string;
  /** Who may write the next one. */
  home: string;
  partial?: true;
  /** How far each trace reaches, and what its last record looks like. */
  tips: { id: string; length: number; stamp: string }[];
  checkpoint?: number;
  filesProblem?: string;
  granted: string[];
  /** This device's own note of where it left the files. */
  left?: { workspace: string; checkpoint: number };
}

export function parseInstalment(text: string): Instalment {
  const value: unknown = JSON.parse(text);
  expectVersion(z.object({ version: z.number() }).parse(value).version);
  return instalmentSchema.parse(value);
}

function expectVersion(version: number): void {
  if (version === INSTALMENT_VERSION) return;
  throw new FloeError("version", "A conversation is from a newer Floe. Update this device.");
}

export function chainPath(session: string, name: string | number = ""): string {
  return `${CHAINS}/${session}${name === "" ? "" : `/${name}`}`;
}

export async function readHead(files: Files, session: string): Promise<Head | undefined> {
  const text = await readOptionalText(files, chainPath(session, "head.json"));
  if (!text) return undefined;
  const head = JSON.parse(text) as Head;
  expectVersion(head.version);
  return head;
}

export async function readSigned(files: Files, session: string, index: number): Promise<Signed> {
  const text = await readOptionalText(files, chainPath(session, `${index}.json`));
  return signedSchema.parse(JSON.parse(text));
}

export function readContent(files: Files, hash: string): Promise<Uint8Array> {
  return files.read(`${CONTENTS}/${hashSchema.parse(hash)}`);
}

/** The hashes of the contents that it names. */
export function contentsOf({
  steps,
  scratchpad,
}: Pick<Instalment, "steps" | "scratchpad">): string[] {
  const changes = [...steps.flatMap((step) => step.changes), ...scratchpad];
  return [...new Set(changes.flatMap(({ after }) => (after?.kind === "file" ? after.hash : [])))];
}
