export interface Findable {
  label: string;
  /** Shown beside the label, and searched after it. */
  detail?: string;
}

export interface Group<Entry> {
  title: string;
  entries: Entry[];
  /** How many it shows before anything is typed. Without it, all. */
  atRest?: number;
}

const MAX_IN_A_GROUP = 60;

/** Keeps the entries that hold every word. The best come first, and so do their groups. */
export function search<Entry extends Findable>(
  groups: Group<Entry>[],
  query: string,
): Group<Entry>[] {
  const wanted = fold(query).trim();
  return groups
    .map(({ title, entries, atRest }) => {
      const ranked = entries
        .map((entry) => ({ entry, rank: wanted ? rankOf(entry, wanted) : 0 }))
        .filter(({ rank }) => rank < Infinity)
        .sort((a, b) => a.rank - b.rank)
        .slice(0, wanted ? MAX_IN_A_GROUP : atRest);
      return { title, entries: ranked.map(({ entry }) => entry), rank: ranked[0]?.rank ?? 0 };
    })
    .filter(({ entries }) => entries.length > 0)
    .sort((a, b) => a.rank - b.rank);
}

function rankOf({ label, detail = "" }: Findable, wanted: string): number {
  const [name, rest] = [fold(label), fold(detail)];
  if (name === wanted) return -1;
  const rankWord = (word: string): number => {
    if (name.startsWith(word)) return 0;
    if (name.includes(` ${word}`) || name.startsWith(`/${word}`)) return 1;
    if (name.includes(word)) return 2;
    return rest.includes(word) ? 3 : Infinity;
  };
  return Math.max(...wanted.split(/\s+/).map(rankWord));
}

/** So that `cafe` finds `Café`. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}
