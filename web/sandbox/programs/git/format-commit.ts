import { type CommitObject, listBranches, listTags } from "isomorphic-git";
import { fatal, type Repository, short } from "./repository.ts";
import { type Commit, findRevision, subjectOf } from "./revisions.ts";

type Person = CommitObject["author"];

const UNITS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["week", 604_800],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** The time as the person's own clock showed it. */
function formatDate(person: Person, style = "default"): string {
  const { timestamp, timezoneOffset } = person;
  const local = new Date((timestamp - timezoneOffset * 60) * 1000);
  const [day = "", time = ""] = local.toISOString().split(/[T.]/);
  const zone = zoneOf(person);
  const [weekday, date, month, year] = local.toUTCString().split(/,? /);
  const age = Math.floor(Date.now() / 1000) - timestamp;
  const [unit, length] = UNITS.find(([, seconds]) => age >= 2 * seconds) ?? ["second", 1];
  const styles: Record<string, string | undefined> = {
    default: `${weekday} ${month} ${Number(date)} ${time} ${year} ${zone}`,
    short: day,
    iso: `${day} ${time} ${zone}`,
    "iso-strict": `${day}T${time}${zone.slice(0, 3)}:${zone.slice(3)}`,
    unix: String(timestamp),
    relative: `${Math.floor(age / length)} ${unit}s ago`,
  };
  const text = styles[style];
  if (!text) throw fatal(`unknown date format ${style}`);
  return text;
}

export function zoneOf({ timezoneOffset }: Person): string {
  const minutes = Math.abs(timezoneOffset);
  const digits = String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, "0");
  return `${timezoneOffset > 0 ? "-" : "+"}${digits}`;
}

/** The names that point at each commit, as `HEAD -> main, tag: v1`. */
export async function readDecorations(repository: Repository): Promise<Map<string, string>> {
  const current = await repository.branch();
  const others = (await listBranches(repository.at)).filter((name) => name !== current);
  const labelled = [
    ["HEAD", current ? `HEAD -> ${current}` : "HEAD"],
    ...(await listTags(repository.at)).map((name) => [`refs/tags/${name}`, `tag: ${name}`]),
    ...others.reverse().map((name) => [`refs/heads/${name}`, name]),
  ];
  const decorations = new Map<string, string>();
  for (const [ref = "", label = ""] of labelled) {
    const oid = (await findRevision(repository, ref)) ?? "";
    decorations.set(oid, [decorations.get(oid), label].filter(Boolean).join(", "));
  }
  return decorations;
}

export function formatMedium(commit: Commit, decoration: string, dateStyle?: string): string {
  const { oid, parent, author, message } = commit;
  return [
    `commit ${oid}${decoration && ` (${decoration})`}`,
    ...(parent.length > 1 ? [`Merge: ${parent.map(short).join(" ")}`] : []),
    `Author: ${author.name} <${author.email}>`,
    `Date:   ${formatDate(author, dateStyle)}`,
    "",
    ...message
      .trimEnd()
      .split("\n")
      .map((line) => `    ${line}`),
  ].join("\n");
}

/** Fills in the placeholders of `--format`. Colours are dropped. */
export function formatCustom(
  commit: Commit,
  format: string,
  decoration: string,
  dateStyle?: string,
): string {
  const fields: Record<string, string | undefined> = {
    H: commit.oid,
    h: short(commit.oid),
    T: commit.tree,
    P: commit.parent.join(" "),
    p: commit.parent.map(short).join(" "),
    s: subjectOf(commit),
    b: commit.message.split(/\n\n(.*)/s)[1] ?? "",
    B: commit.message,
    d: decoration && ` (${decoration})`,
    D: decoration,
    n: "\n",
    "%": "%",
  };
  const dates = { d: dateStyle, s: "short", i: "iso", I: "iso-strict", t: "unix", r: "relative" };
  for (const [role, person] of Object.entries({ a: commit.author, c: commit.committer })) {
    fields[`${role}n`] = person.name;
    fields[`${role}e`] = person.email;
    for (const [letter, style] of Object.entries(dates))
      fields[role + letter] = formatDate(person, style);
  }
  return format.replace(
    /%(C\(.*?\)|C(?:red|green|blue|reset)|x[\da-f]{2}|[ac]?.)/g,
    (whole, name: string) => {
      if (name.startsWith("x")) return String.fromCharCode(parseInt(name.slice(1), 16));
      return name.startsWith("C") ? "" : (fields[name] ?? whole);
    },
  );
}
