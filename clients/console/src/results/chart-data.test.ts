import { expect, test } from "vitest";
import { type ChartChoice, chartData, suggestChart } from "./chart-data.ts";

const columns = [
  { name: "region", type: "VARCHAR" },
  { name: "at", type: "TIMESTAMP WITH TIME ZONE" },
  { name: "total", type: "DECIMAL(9,2)" },
];
const rows = [
  ["north", "1970-01-01 00:00:02+00", "1.50"],
  ["north", "1970-01-01 00:00:01+00", "2.00"],
  ["south", "1970-01-01 00:00:01+00", "4.00"],
  ["south", "1970-01-01 00:00:02+00", null],
];

test("a time, a label and a number make a line for each label", () => {
  const choice = suggestChart({ columns, rows }) as ChartChoice;
  expect(chartData({ columns, rows }, choice)).toEqual({
    axis: "time",
    wholeX: false,
    series: [
      {
        name: "north",
        points: [
          [1000, 2],
          [2000, 1.5],
        ],
      },
      { name: "south", points: [[1000, 4]] },
    ],
    caveats: ["NULL and infinite values are left out."],
  });
});

test("bars of one label are added up, and the chart says so", () => {
  const { series, caveats } = chartData({ columns, rows }, { kind: "Bar", x: 0, y: 2, split: -1 });
  expect(series).toEqual([
    {
      name: "total",
      points: [
        ["north", 3.5],
        ["south", 4],
      ],
    },
  ]);
  expect(caveats).toContain("Values of the same X are added up.");
});

test("there is no chart without a number", () => {
  expect(suggestChart({ columns: columns.slice(0, 2), rows })).toBeUndefined();
});

test("labels keep the order of the rows, though the first series lacks one", () => {
  const gapped = [
    ["north", "01", "1"],
    ["south", "02", "1"],
    ["north", "03", "1"],
  ];
  const months = columns.with(1, { name: "month", type: "VARCHAR" });
  const { categories } = chartData({ columns: months, rows: gapped }, { kind: "Bar", x: 1, y: 2, split: 0 });
  expect(categories).toEqual(["01", "02", "03"]);
});

test("a sum of decimals has no more places than its column", () => {
  const cents = ["0.10", "0.20"].map((total) => ["north", null, total]);
  const { series } = chartData({ columns, rows: cents }, { kind: "Bar", x: 0, y: 2, split: -1 });
  expect(series[0]?.points).toEqual([["north", 0.3]]);
});
