/** One table, saved again in the ways that people, Windows and spreadsheets save it, alone and together. */
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { useGate } from "./testing/harness.ts";
import { styled, type TestCell, workbook } from "./testing/workbook.ts";

const { load } = useGate();

const names = ["order_id", "zip", "customer", "country", "amount", "order_date"];
const orders = [
  [1, "00501", "Zoë Müller", "NA", 1234.5, "2024-01-31"],
  [2, "10115", 'Café "Le Coin", Paris; 2e', "FR", -3.25, "2024-02-03"],
  [3, "0E8", "two\nlines", "NO", 1000000.75, "2024-12-25"],
  [4, "98101", null, "US", 0.5, "2023-07-04"],
] as const;
type Order = (typeof orders)[number];

async function expectSameTable(file: string | Buffer): Promise<void> {
  const { types, rows } = await load(file);
  const [integer, text] = ["BIGINT", "VARCHAR"];
  const expected = [integer, text, text, text, "DOUBLE", "DATE"];
  expect(Object.entries(types)).toEqual(names.map((name, index) => [name, expected[index]]));
  expect(rows).toEqual(orders.map((order) => order.map((value) => value && String(value))));
}

type Choices = Record<string, Record<string, unknown>>;
type Chosen<All extends Choices> = { [Aspect in keyof All]: All[Aspect][keyof All[Aspect]] };

/** Each choice by itself, and then mixtures that are the same on every run. */
function variants<All extends Choices>(all: All, mixtures: number): [string, Chosen<All>][] {
  const aspects = Object.entries(all).map(([aspect, choices]) => ({ aspect, choices: Object.entries(choices) }));
  let seed = 1;
  const random = (below: number): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const picks = [
    ...aspects.flatMap(({ choices }, varied) =>
      choices.map((_, pick) => aspects.map((_, at) => (at === varied ? pick : 0))),
    ),
    ...Array.from({ length: mixtures }, () => aspects.map(({ choices }) => random(choices.length))),
  ];
  const described = picks.map((pick): [string, Chosen<All>] => {
    const chosen = aspects.map(({ aspect, choices }, at) => [aspect, ...(choices[pick[at] ?? 0] ?? [])]);
    const values = Object.fromEntries(chosen.map(([aspect, , value]) => [aspect, value]));
    return [chosen.map(([, label]) => label).join(", "), values];
  });
  return [...new Map(described)];
}

const headers = {
  "plain headers": (name: string) => name,
  "padded headers": (name: string) => ` ${name}  `,
  "upper-case headers": (name: string) => name.toUpperCase(),
  "worded headers": (name: string) => name.replace("_", " ").replace(/\b\w/g, (letter) => letter.toUpperCase()),
};
const packing = { unpacked: (file: Buffer) => file, gzipped: (file: Buffer) => gzipSync(file) };
const encodings = {
  "UTF-8": (text: string) => Buffer.from(text),
  "a BOM": (text: string) => Buffer.from(`\ufeff${text}`),
  "UTF-16LE": (text: string) => iconv.encode(text, "utf-16le", { addBOM: true }),
  "UTF-16BE": (text: string) => iconv.encode(text, "utf-16be", { addBOM: true }),
};
const months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const respelt = (spell: (year: string, month: string, day: string) => string) => (date: string) =>
  spell(...(date.split("-") as [string, string, string]));
const dates = {
  "ISO dates": (date: string) => date,
  "US dates": respelt((year, month, day) => `${+month}/${+day}/${year}`),
  "British dates": respelt((year, month, day) => `${day}/${month}/${year}`),
  "German dates": respelt((year, month, day) => `${day}.${month}.${year}`),
  "named months": respelt((year, month, day) => `${+day} ${months[+month - 1]} ${year}`),
};
const inLocale = (locale: string) => (amount: number) => amount.toLocaleString(locale, { minimumFractionDigits: 2 });
const numbers = {
  "plain numbers": String,
  "decimal commas": (amount: number) => String(amount).replace(".", ","),
  "US thousands": inLocale("en-US"),
  "German thousands": inLocale("de-DE"),
};

const csv = {
  delimiter: { commas: ",", semicolons: ";", tabs: "\t", pipes: "|" },
  end: { LF: "\n", CRLF: "\r\n", CR: "\r" },
  quoteAll: { "few quotes": false, "all quoted": true },
  above: { "no title": [], "a title": ["Orders, all regions", ""] },
  below: { "a last line end": [""], "no last line end": [], "blank rows below": ["", "", ""] },
  ...{ header: headers, date: dates, number: numbers, encode: encodings, pack: packing },
};

test.each(variants(csv, 20))("CSV with %s", (_, way) => {
  const cell = (text: string): string =>
    way.quoteAll || /["\n]/.test(text) || text.includes(way.delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
  const body = orders.map(([id, zip, customer, country, amount, date]) => [
    ...[String(id), zip, customer ?? "", country, way.number(amount), way.date(date)],
  ]);
  const lines = [names.map(way.header), ...body].map((row) => row.map(cell).join(way.delimiter));
  return expectSameTable(way.pack(way.encode([...way.above, ...lines, ...way.below].join(way.end))));
});

const jsonLines = {
  between: { LF: "\n", CRLF: "\r\n", "blank lines": "\n\n" },
  indent: { compact: 0, indented: 2 },
  omitNulls: { "nulls written": false, "nulls left out": true },
  ascii: { "letters as they are": false, "letters escaped": true },
  ...{ header: headers, date: dates, encode: encodings, pack: packing },
};

test.each(variants(jsonLines, 8))("JSON Lines with %s", (_, way) => {
  const record = (order: Order) =>
    names
      .map((name, at) => [way.header(name), name === "order_date" ? way.date(order[5]) : order[at]])
      .filter(([, value]) => value !== null || !way.omitNulls);
  const text = orders
    .map((order) => JSON.stringify(Object.fromEntries(record(order)), null, way.indent))
    .join(way.between);
  const escaped = text.replace(/[^\0-~]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return expectSameTable(way.pack(way.encode(way.ascii ? escaped : text)));
});

const xlsx = {
  from1904: { "dates from 1900": false, "dates from 1904": true },
  dateText: { "date cells": undefined, ...dates },
  above: { "no title": [] as TestCell[][], "a title": [["Orders, all regions"], []] },
  left: { "no margin": [] as TestCell[], "an empty first column": [null] },
  before: { "one sheet": {}, "a cover sheet": { Cover: [["Read me"]] } },
  zipAsNumber: { "codes as text": false, "codes as formatted numbers": true },
  header: headers,
};

test.each(variants(xlsx, 8))("xlsx with %s", (_, { from1904, dateText, above, left, before, zipAsNumber, header }) => {
  const serial = (date: string): number => Date.parse(date) / 864e5 + 25_569 - (from1904 ? 1462 : 0);
  const body = orders.map(([id, zip, customer, country, amount, date]): TestCell[] => [
    ...[id, zipAsNumber && /^\d+$/.test(zip) ? styled(Number(zip), "00000") : zip, customer, country, amount],
    dateText?.(date) ?? styled(serial(date), "dd/mm"),
  ]);
  const rows = [...above, ...[names.map(header), ...body].map((row) => [...left, ...row])];
  return expectSameTable(workbook({ ...before, Orders: rows }, { from1904 }));
});
