import { expect, test } from "vitest";
import { archiveKeyOf, isDrop, matchesPatterns, sentKey } from "../loads/paths.ts";
import { type Sightings, stableFiles } from "./sensor.ts";

test("a file is taken once, after it has stayed unchanged, whatever its own time says", () => {
  let sightings: Sightings = new Map();
  const look = (now: number, size: number): number[] => {
    const result = stableFiles(sightings, [{ key: "a.csv", size, modified: new Date(0) }], now, 10);
    sightings = result.sightings;
    return result.stable.map((file) => file.size);
  };
  const looks = [look(0, 1), look(20, 2), look(29, 2), look(30, 2), look(50, 2), look(60, 3), look(70, 3)];
  expect(looks).toEqual([[], [], [], [2], [], [], [3]]);
});

test("markers and unfinished files are no drops", () => {
  const paths = [
    "2030/01/31/a.csv",
    "a.tmp.csv",
    "_SUCCESS",
    "x/.a.csv.Xy12",
    "a.csv.part",
    "~$a.xlsx",
    "_temporary/a.csv",
  ];
  expect(paths.filter(isDrop)).toEqual(["2030/01/31/a.csv", "a.tmp.csv"]);
  expect(["o_1.csv", "o_1.txt"].map((name) => matchesPatterns(name, ["*.json", "o_*.csv"]))).toEqual([true, false]);
});

test.each([
  ["../../_tables/a.csv", "a.csv"],
  ["C:\\Users\\a\\b.csv", "b.csv"],
  ["..", "file"],
  ["a\nb", "a_b"],
])("a file sent as %j stays in its own folder", (given, name) => {
  const key = sentKey({ LAKEHOUSE_LANDING_PREFIX: "landing" }, "shop", "id", given, new Date("2030-01-31"));
  expect(key).toBe(`landing/shop/2030/01/31/_id/${name}`);
  expect(archiveKeyOf(key, "id")).toBe(`archive/${key}`);
});
