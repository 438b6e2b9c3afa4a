// Who fires a schedule. Only the holder of its title gives it away, and says how far it had got.
import { z } from "zod";

const about = { format: z.literal(1), schedule: z.string().max(1000), epoch: z.int().min(0) };
const device = z.string().max(64);

const titleSchema = z.object({
  kind: z.literal("title"),
  ...about,
  holder: device,
  /** It was taken without the last holder's word. */
  isForced: z.boolean(),
  /** Counts what the holder has said under this title. */
  serial: z.int().min(0),
  /** No slot up to this time may fire again. */
  handled: z.number(),
  /** The digest of the content that is approved on the holder. */
  approved: z.string().max(64).optional(),
});
export type Title = z.output<typeof titleSchema>;

/** Asks the holder of this epoch's title to give it to a device. */
const wishSchema = z.object({
  kind: z.literal("wish"),
  ...about,
  serial: z.int().min(0),
  to: device,
});
export type Wish = z.output<typeof wishSchema>;

export const wordSchema = z.discriminatedUnion("kind", [titleSchema, wishSchema]);
export type Word = Title | Wish;

/** The same order on every device, whichever they heard first. */
export function outranks(one: Word, other: Word | undefined): boolean {
  if (!other) return true;
  const [a, b] = [rankOf(one), rankOf(other)];
  const at = a.findIndex((value, index) => value !== b[index]);
  return at >= 0 && (a[at] ?? 0) > (b[at] ?? 0);
}

function rankOf(word: Word): (string | number)[] {
  if (word.kind === "wish") return [word.epoch, word.serial, word.to];
  const { epoch, isForced, holder, serial, handled, approved = "" } = word;
  return [epoch, Number(isForced), holder, serial, handled, approved];
}

export function nextTitle(last: Title, holder: string, handled: number, isForced = false): Title {
  const { kind, format, schedule, epoch } = last;
  const fresh = { epoch: epoch + 1, holder, isForced, serial: 0 };
  return { kind, format, schedule, ...fresh, handled: Math.max(last.handled, handled) };
}
