/** What a value looks like. Shapes only tell the rows of a table from those around it, and give no column its type. */

const shapes: [shape: string, pattern: RegExp][] = [
  // What programs and people write where a number is missing. Such a value is neither a name nor a figure.
  ["missing", /^([-–—.?]+|#?n\/?a|nan|null|none|\\N|[-+]?inf(inity)?|#\S+[!?])$/i],
  ["year", /^(19|20)\d\d$/],
  ["date", /^(\d{1,4}([-/.])\d\d?\2\d{1,4}(\b|T)|\d\d?[- ]\p{L}{3,9}[- ]\d{2,4}\b|\p{L}{3,9} \d\d?,? \d{4}\b)/u],
  ["number", /^[-+−(]?\.?\d[\d.,'’\s]*(e[-+]?\d+)?[-)]?$/i],
  ["boolean", /^(true|false)$/i],
  ["address", /^(\S+@\S+\.\S+|\w+:\/\/\S+)$/],
  ["words", /^\D*$/],
];

/** Longer values are text, and would make the patterns slow. */
const longestShaped = 200;

/** One of the shapes above, or else the value with a 9 for each of its numbers: `9:9`, `$9`, `A-9`. */
export function shapeOf(value: string): string {
  if (value.length > longestShaped) return "words";
  const text = value.normalize("NFKC");
  const [shape] = shapes.find(([, pattern]) => pattern.test(text)) ?? [];
  return shape ?? text.replace(/^-/, "").replace(/\d+([.,]\d+)*/g, "9");
}

/** Whether it is the shape of something that is counted, measured or ticked, as against text. */
export function isFigure(shape: string): boolean {
  return ["year", "date", "number", "boolean"].includes(shape) || !/\p{L}/u.test(shape);
}

/** How a text is written. A header's names are written alike, while each column of a table has its own style. */
export function styleOf(value: string): "code" | "lower" | "other" {
  if (/[\d@]/.test(value)) return "code";
  return /^\p{Ll}/u.test(value) ? "lower" : "other";
}

/** Whether it holds a number, as `about 12` and `<5` do. The power in `m2` or `s^2` is none. */
export function holdsNumber(value: string): boolean {
  return /(?<![\p{L}\d/^])\d/u.test(value.normalize("NFKC"));
}

export function isText(value: string): boolean {
  return !isFigure(shapeOf(value));
}
