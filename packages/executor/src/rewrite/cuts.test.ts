import { expect, test } from "vitest";
import { fileSpans, quantiles, type Span } from "./cuts.ts";

/** Each letter is a row's value, and a space ends a partition. */
function cut(rows: string, rowsPerFile: number): string {
  const sorted = rows.replaceAll(" ", "");
  const spansOf = (pattern: RegExp): Span[] => {
    let end = 0;
    return (rows.match(pattern) ?? []).map(({ length }) => {
      end += length;
      return [end - length, end];
    });
  };
  const partitions = spansOf(/\w+/g);
  const places = quantiles(partitions, rowsPerFile);
  const runs = spansOf(/(\w)\1*/g).filter(([start, end]) => places.some((place) => start <= place && place < end));
  return fileSpans(partitions, runs, rowsPerFile)
    .map((span) => sorted.slice(...span))
    .join(" ");
}

test.each([
  ["equal files", "abcdefghijkl", 4, "abcd efgh ijkl"],
  ["no small file at the end", "abcdefghi", 4, "abcde fghi"],
  ["a value stays in one file", "abcdddefghhi", 4, "abc dddef ghhi"],
  ["a value that fills files gets its own", "abxxxxxxxxyz", 4, "ab xxxx xxxx yz"],
  ["one value", "xxxxxx", 2, "xx xx xx"],
  ["partitions share no file", "ab abcdefgh h", 4, "ab abcd efgh h"],
  ["rows larger than a file", "abb", 0.1, "a b b"],
  ["no rows", "", 4, ""],
])("%s", (_, rows, rowsPerFile, files) => expect(cut(rows, rowsPerFile)).toBe(files));
