// Only its home writes a conversation, so a title, a pin or an archiving from elsewhere is a wish.
// Every device shows it at once, and the home makes a record of it when it hears.
import { z } from "zod";
import type { FeatureHost } from "../../../feature.ts";
import type { Labels } from "../../../protocol/home.ts";
import { MAX_TITLE_LENGTH } from "../../../protocol/settings.ts";
import { idSchema, INSTALMENTS } from "../../../state/instalments/format.ts";
import { pathsIn, readJson, writeJson } from "../stored.ts";
import type { Chain } from "./chain.ts";

const FOLDER = `${INSTALMENTS}/wishes`;

export const wishSchema = z.object({
  id: z.uuid(),
  session: idSchema,
  line: idSchema,
  /** Above that of each wish that its maker knew. */
  rank: z.number(),
  labels: z.object({
    title: z.string().min(1).max(MAX_TITLE_LENGTH).optional(),
    pinned: z.boolean().optional(),
    archived: z.boolean().optional(),
  }),
});
export type Wish = z.infer<typeof wishSchema>;

export function labelsOf(wishes: Wish[]): Labels {
  return wishes.reduce<Labels>((all, { labels }) => ({ ...all, ...labels }), {});
}

/** The wishes that no instalment here has granted. */
export class Wishes {
  readonly open = new Map<string, Wish>();

  constructor(private readonly host: FeatureHost) {}

  async load(chains: Map<string, Chain>): Promise<void> {
    const { files } = this.host;
    for (const path of await pathsIn(files, FOLDER)) {
      const wish = await readJson(files, path, wishSchema);
      if (wish) this.open.set(wish.id, wish);
    }
    for (const { session } of [...this.open.values()]) {
      await this.forget(session, chains.get(session)?.head.granted ?? []);
    }
  }

  /** The one that counts most comes last. */
  of(session: string): Wish[] {
    return [...this.open.values()]
      .filter((wish) => wish.session === session)
      .sort((a, b) => a.rank - b.rank || (a.id < b.id ? -1 : 1));
  }

  make(session: string, line: string, labels: Labels): Promise<void> {
    const rank = (this.of(session).at(-1)?.rank ?? 0) + 1;
    return this.add({ id: crypto.randomUUID(), session, line, rank, labels });
  }

  async add(wish: Wish): Promise<void> {
    await writeJson(this.host.files, `${FOLDER}/${wish.id}`, wish);
    this.open.set(wish.id, wish);
    await this.forget(wish.session, []);
  }

  /** Drops the wishes with these ids, or all, and shows the session with those that are left. */
  async forget(session: string, ids?: string[]): Promise<void> {
    for (const { id } of this.of(session)) {
      if (ids && !ids.includes(id)) continue;
      await this.host.files.remove(`${FOLDER}/${id}`);
      this.open.delete(id);
    }
    const left = this.of(session);
    this.host.sessions.homes.showWished(session, left.length > 0 ? labelsOf(left) : undefined);
  }
}
