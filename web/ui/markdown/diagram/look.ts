import { resolveColours } from "../../colours.ts";

const SERIES = [1, 2, 3, 4, 5, 6].map((number) => `--series-${number}`);

/** Mermaid's variables, by the token that each takes. It derives the rest from these. */
const VARIABLES: Record<string, string[]> = {
  "--bg-subtle": ["background", "edgeLabelBackground", "relationLabelBackground", "pieStrokeColor"],
  "--bg-raised": ["tertiaryColor", "clusterBkg", "rowOdd", "altSectionBkgColor"],
  "--bg-muted": ["secondaryColor", "rowEven", "doneTaskBkgColor", "sectionBkgColor"],
  "--accent-soft": ["primaryColor", "activeTaskBkgColor"],
  "--accent": ["primaryBorderColor"],
  "--on-accent": ["pieSectionTextColor"],
  "--border-strong": ["secondaryBorderColor", "tertiaryBorderColor", "actorLineColor", "gridColor"],
  "--text": ["primaryTextColor", "secondaryTextColor", "tertiaryTextColor", "noteTextColor"],
  "--text-faint": ["lineColor", "doneTaskBorderColor"],
  "--warning-soft": ["noteBkgColor"],
  "--warning": ["noteBorderColor"],
  "--danger-soft": ["critBkgColor"],
  "--danger": ["critBorderColor", "todayLineColor"],
  ...Object.fromEntries(
    SERIES.map((token, n) => [token, [`pie${n + 1}`, `pie${n + 7}`, `git${n}`]]),
  ),
};

/** Mermaid's settings for the theme that the page is in. */
export function mermaidConfig(darkMode: boolean): object {
  const named = Object.entries(VARIABLES).flatMap(([token, names]) =>
    names.map((name) => [name, token] as const),
  );
  const colours = resolveColours(Object.fromEntries(named));
  const series = SERIES.map((_, n) => colours[`git${n}`]);
  const { fontFamily } = getComputedStyle(document.body);
  return {
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    fontFamily,
    theme: "base",
    themeVariables: {
      ...colours,
      darkMode,
      fontFamily,
      fontSize: "14px",
      useGradient: false,
      dropShadow: "none",
      pieOpacity: 1,
      pieOuterStrokeWidth: 0,
      xyChart: { plotColorPalette: series.map((colour) => toHex(colour ?? "")).join() },
    },
    sequence: { mirrorActors: false, height: 44 },
    gantt: { useWidth: 700 },
  };
}

/** The chart's palette is split at commas, which `rgb()` also has. */
function toHex(rgb: string): string {
  const channels = rgb.match(/\d+/g) ?? [];
  return `#${channels.map((value) => Number(value).toString(16).padStart(2, "0")).join("")}`;
}
