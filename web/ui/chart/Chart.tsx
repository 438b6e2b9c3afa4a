import { createEffect, createSignal, Index, onCleanup, type JSX } from "solid-js";
import type uPlot from "uplot";
import { t } from "../../strings/index.ts";
import { isDark } from "../theme.ts";
import { plot, type Plotted } from "./plot.ts";
import styles from "./Chart.module.css";

export interface Measure<Point> extends Pick<Plotted, "scale" | "format"> {
  name: string;
  read: (point: Point) => number | undefined;
  /** In words, which can say that a value is unknown. */
  describe: (point: Point) => string;
}

export interface Series<Point> {
  name: string;
  color: string;
  /** What the legend gives while no bar is pointed at. */
  total: Point;
  bars: Point[];
}

const ARROWS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

/** Its legend gives each series' total, or the values of the bar that is pointed at. */
export function Chart<Point>(props: {
  measure: Measure<Point>;
  labels: string[];
  series: Series<Point>[];
  /** Names the totals, such as "Whole period". */
  totalLabel: string;
}): JSX.Element {
  const [pointed, setPointed] = createSignal<number>();
  let holder: HTMLDivElement;
  let chart: uPlot | undefined;

  createEffect(() => {
    // The canvas keeps the colours that it was painted in.
    isDark();
    const { read, scale, format } = props.measure;
    const series = props.series.map(({ color, bars }) => ({ color, values: bars.map(read) }));
    const drawn = (chart = plot(
      holder,
      { labels: props.labels, series, scale, format },
      setPointed,
    ));
    const observer = new ResizeObserver(() =>
      drawn.setSize({ width: holder.clientWidth, height: drawn.height }),
    );
    observer.observe(holder);
    onCleanup(() => {
      observer.disconnect();
      drawn.destroy();
    });
  });

  function onKeyDown({ key }: KeyboardEvent): void {
    const [step, count] = [ARROWS[key], props.labels.length];
    if (!step) return;
    const index = Math.min(Math.max((pointed() ?? count) + step, 0), count - 1);
    chart?.setCursor({ left: chart.valToPos(index, "x"), top: 0 });
  }

  return (
    <figure class={styles.chart} aria-label={props.measure.name}>
      <figcaption>
        <h2>{props.measure.name}</h2>
        {props.labels[pointed() ?? -1] ?? props.totalLabel}
      </figcaption>
      <div
        ref={(element) => (holder = element)}
        role="img"
        tabIndex={0}
        aria-label={`${props.measure.name}. ${t.content.chartKeys}`}
        onKeyDown={onKeyDown}
        onBlur={() => chart?.setCursor({ left: -10, top: -10 })}
      />
      <ul aria-live="polite">
        <Index each={props.series}>
          {(one) => (
            <li style={{ "--color": one().color }}>
              <span class="truncate">{one().name}</span>
              <b>{props.measure.describe(one().bars[pointed() ?? -1] ?? one().total)}</b>
            </li>
          )}
        </Index>
      </ul>
    </figure>
  );
}
