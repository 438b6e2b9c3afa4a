import { resolveColours } from "../../colours.ts";

const SERIES = [1, 2, 3, 4, 5, 6].map((number) => `--series-${number}`);

const CHART_INK = ["title", "dataLabel", "legendText"].concat(
  ["Title", "Label", "Tick", "Line"].flatMap((part) => [`xAxis${part}`, `yAxis${part}`]),
);

function numbered(name: string): string[] {
  return Array.from({ length: 12 }, (_, n) => `${name}${n}`);
}

/** Mermaid's variables, by the token that each takes. It derives the rest from these. */
const VARIABLES: Record<string, string[]> = {
  "--bg-subtle": ["background", "edgeLabelBackground", "relationLabelBackground", "pieStrokeColor"],
  "--bg-raised": ["tertiaryColor", "clusterBkg", "rowOdd", "altSectionBkgColor"],
  "--bg-muted": ["secondaryColor", "rowEven", "doneTaskBkgColor", "sectionBkgColor"],
  "--accent-soft": ["primaryColor", "activeTaskBkgColor"],
  "--accent": ["primaryBorderColor", "activeTaskBorderColor"],
  "--on-accent": [
    "pieSectionTextColor",
    "sequenceNumberColor",
    ...numbered("gitBranchLabel"),
    ...numbered("cScaleLabel"),
  ],
  "--border-strong": ["secondaryBorderColor", "tertiaryBorderColor", "actorLineColor", "gridColor"],
  "--text": ["primaryTextColor", "secondaryTextColor", "tertiaryTextColor", "noteTextColor"],
  "--text-faint": ["lineColor", "doneTaskBorderColor"],
  "--warning-soft": ["noteBkgColor"],
  "--warning": ["noteBorderColor"],
  "--danger-soft": ["critBkgColor"],
  "--danger": ["critBorderColor", "todayLineColor"],
  ...Object.fromEntries(
    SERIES.map((token, n) => [
      token,
      [`pie${n + 1}`, `pie${n + 7}`, `git${n}`, `cScale${n}`, `cScale${n + 6}`],
    ]),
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
      pieTitleTextSize: "18px",
      pieOpacity: 1,
      pieOuterStrokeWidth: 0,
      xyChart: {
        ...Object.fromEntries(CHART_INK.map((part) => [`${part}Color`, colours.primaryTextColor])),
        backgroundColor: "transparent",
        plotColorPalette: series.map((colour) => toHex(colour ?? "")).join(),
      },
    },
    themeCSS: `
      .grid .tick line { stroke: ${colours.gridColor} }
      .lineWrapper line { stroke: ${colours.lineColor} }`,
    sequence: { mirrorActors: false, width: 110, height: 44, actorMargin: 36, diagramMarginX: 12 },
    gantt: { useWidth: 700, axisFormat: "%m-%d" },
    xyChart: { height: 380 },
  };
}

/** The chart's palette is split at commas, which `rgb()` also has. */
function toHex(rgb: string): string {
  const channels = rgb.match(/\d+/g) ?? [];
  return `#${channels.map((value) => Number(value).toString(16).padStart(2, "0")).join("")}`;
}
