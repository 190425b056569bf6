/** Turns a file's headers into column names. */
import { foldName } from "@lakehouse/sql";

function snakeCase(header: string): string {
  const text = header.normalize("NFKC").trim();
  if (/^[a-z0-9_]+$/.test(text)) return text;
  const words = text
    .replace(/%/g, " pct ")
    .replace(/#/g, " num ")
    .replace(/['’\p{Cf}]/gu, "")
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})/gu, " ")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+(?:__[\p{L}\p{M}\p{N}]+)*/gu);
  return words ? (/^_*/.exec(text)?.[0] ?? "") + words.join("_") : "";
}

/** The one of `names` that a header or an option means. */
export function matchName(wanted: string, names: string[]): string | undefined {
  const snake = snakeCase(wanted);
  return (
    names.find((name) => foldName(name) === foldName(wanted.trim())) ??
    names.find((name) => snake && snakeCase(name) === snake)
  );
}

/** Returns distinct names, spelt as in the table where it has the column. In a clash, an exact header wins. */
export function columnNames(headers: string[], existing: string[]): string[] {
  const known = new Map(existing.map((name) => [snakeCase(name), name]));
  const exact = new Map(existing.map((name) => [foldName(name), name]));
  const wanted = headers.map((header, index) => {
    const snake = snakeCase(header) || `column_${index + 1}`;
    return exact.get(foldName(header.trim())) ?? known.get(snake) ?? snake;
  });
  const taken = new Set(wanted.map(foldName));
  return wanted.map((name, index) => {
    const owner = headers.includes(name) ? headers.indexOf(name) : wanted.indexOf(name);
    if (owner === index) return name;
    let number = 2;
    while (taken.has(foldName(`${name}_${number}`))) number++;
    taken.add(foldName(`${name}_${number}`));
    return `${name}_${number}`;
  });
}
