import type { TourWords } from "./words.ts";

interface Total {
  drink: string;
  cups: string;
  revenue: string;
}

export function leaderOf(report: string): string | undefined {
  return readTotals(report)[0]?.drink;
}

/** The tour's answer. Every name and figure in it comes from what the two runs printed. */
export function conclusion(
  say: TourWords,
  firstReport: string,
  lastReport: string,
  script: string,
): string {
  const totals = readTotals(lastReport);
  const [best] = totals;
  if (!best) return say.noTotals + say.nextStep;

  const formerLeader = leaderOf(firstReport);
  const upset = formerLeader && formerLeader !== best.drink ? say.upset(formerLeader) : "";
  return [
    say.answer(best.drink, best.revenue, best.cups) + upset,
    [
      say.columns,
      "| --- | ---: | ---: |",
      ...totals.map(({ drink, cups, revenue }) => `| ${drink} | ${cups} | $${revenue} |`),
    ].join("\n"),
    say.source,
    `\`\`\`bash\n${script}\`\`\``,
    say.end + say.nextStep,
  ].join("\n\n");
}

function readTotals(report: string): Total[] {
  return [...report.matchAll(/^(\w+) (\d+) (\d+\.\d\d)$/gm)].map(
    ([, drink = "", cups = "", revenue = ""]) => ({ drink, cups, revenue }),
  );
}
