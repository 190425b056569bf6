/** A quick chart of a result. It is loaded on first use, since ECharts is large. */
import type { QueryResult } from "@lakehouse/client";
import { BarChart, LineChart, ScatterChart } from "echarts/charts";
import { GridComponent, LegendComponent, TooltipComponent } from "echarts/components";
import { init, use as register } from "echarts/core";
import { CanvasRenderer } from "echarts/renderers";
import { ChartColumn } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import { type Theme, useTheme } from "../shell/theme.ts";
import { Empty, SelectField } from "../ui/index.ts";
import { type ChartChoice, type ChartData, chartData, chartKinds, suggestChart } from "./chart-data.ts";
import { isNumeric } from "./values.ts";

register([BarChart, LineChart, ScatterChart, GridComponent, LegendComponent, TooltipComponent, CanvasRenderer]);

const palette = ["#1b93ad", "#e08a2e", "#7c6bd6", "#3fa568", "#d65c7a", "#b39b1e", "#5b86e0", "#8a94a3"];
const inks = {
  light: { text: "#5a6473", line: "#e4e7eb", surface: "#ffffff" },
  dark: { text: "#99a3b2", line: "#272c35", surface: "#1d2128" },
};

function optionsFor({ axis, categories, wholeX, series }: ChartData, kind: ChartChoice["kind"], theme: Theme) {
  const { text, line, surface } = inks[theme];
  const textStyle = { color: text, fontFamily: "Inter Variable, sans-serif" };
  const rule = { lineStyle: { color: line } };
  const axisStyle = { axisLabel: { ...textStyle, hideOverlap: true }, axisLine: rule, splitLine: rule };
  // Such numbers are mostly years or ids, which take no separator of thousands.
  const wholeNumbers = wholeX && {
    minInterval: 1,
    axisLabel: { ...axisStyle.axisLabel, formatter: (value: number) => String(value) },
    axisPointer: { label: { formatter: ({ value }: { value: number }) => String(value) } },
  };
  return {
    animation: false,
    useUTC: true,
    color: palette,
    textStyle,
    grid: { top: series.length > 1 ? 44 : 20, right: 24, bottom: 12, left: 16, outerBoundsMode: "same" },
    legend: { show: series.length > 1, top: 8, textStyle, icon: "circle", itemWidth: 10, itemGap: 20 },
    // Drawn on the canvas, so that no value ever becomes HTML.
    tooltip: {
      renderMode: "richText",
      trigger: kind === "Scatter" ? "item" : "axis",
      valueFormatter: kind === "Scatter" ? (value: number) => String(value) : undefined,
      backgroundColor: surface,
      borderColor: line,
      textStyle,
    },
    xAxis: { type: axis, data: categories, scale: true, ...axisStyle, ...wholeNumbers },
    yAxis: { type: "value", scale: kind === "Scatter", ...axisStyle },
    series: series.map(({ name, points }) => ({
      ...{ name, type: kind.toLowerCase(), data: points },
      ...{ barMaxWidth: 48, symbolSize: 6, showSymbol: points.length < 2 },
    })),
  };
}

interface Props {
  result: QueryResult;
  /** What the user has chosen, if anything. */
  chosen: ChartChoice | undefined;
  onChoose(choice: ChartChoice): void;
}

export function Chart({ result, chosen, onChoose }: Props) {
  const choice = useMemo(() => chosen ?? suggestChart(result), [chosen, result]);
  if (!choice) {
    return (
      <Empty icon={ChartColumn} title="Nothing to draw">
        A chart needs a column of numbers. Add one, such as count(*).
      </Empty>
    );
  }
  const all = result.columns.map(({ name }, at) => [at, name] as const);
  const numbers = all.filter(([at]) => isNumeric(result.columns[at]?.type ?? ""));
  return (
    <div className="chart">
      <div className="stack">
        <SelectField
          label="Kind"
          options={chartKinds}
          value={choice.kind}
          onChange={(kind) => onChoose({ ...choice, kind })}
        />
        <SelectField label="X" options={all} value={choice.x} onChange={(x) => onChoose({ ...choice, x })} />
        <SelectField label="Y" options={numbers} value={choice.y} onChange={(y) => onChoose({ ...choice, y })} />
        <SelectField
          label="Series"
          options={[[-1, "One"], ...all]}
          value={choice.split}
          onChange={(split) => onChoose({ ...choice, split })}
        />
      </div>
      <Figure result={result} choice={choice} />
    </div>
  );
}

function Figure({ result, choice }: { result: QueryResult; choice: ChartChoice }) {
  const canvas = useRef<HTMLDivElement>(null);
  const theme = useTheme();
  const data = useMemo(() => chartData(result, choice), [result, choice]);
  useEffect(() => {
    const chart = init(canvas.current);
    chart.setOption(optionsFor(data, choice.kind, theme));
    const observer = new ResizeObserver(() => chart.resize());
    observer.observe(chart.getDom());
    return () => {
      observer.disconnect();
      chart.dispose();
    };
  }, [data, choice.kind, theme]);
  const [x, y] = [choice.x, choice.y].map((at) => result.columns[at]?.name);
  return (
    <figure>
      <div ref={canvas} role="img" aria-label={`${choice.kind} chart of ${y} by ${x}`} />
      <figcaption className="muted">{data.caveats.join(" ")}</figcaption>
    </figure>
  );
}
