/** Turns Postgres's patterns into the engine's, which is RE2. One that RE2 would match in another way is refused. */
import { failure } from "./failure.ts";

const refused = (what: string): Error => failure(`A regular expression can't have ${what}.`);

const classes: Record<string, string> = {
  alpha: "\\pL",
  digit: "0-9",
  alnum: "\\pL0-9",
  upper: "\\p{Lu}",
  lower: "\\p{Ll}",
  space: "\\t-\\r \\x{2000}-\\x{2006}\\x{2008}-\\x{200a}\\x{2028}\\x{2029}\\x{205f}\\x{3000}",
  blank: "\\t ",
  xdigit: "0-9A-Fa-f",
  word: "\\pL0-9_",
  punct: "!-/:-@\\[-`{-~\\pP\\pS",
  cntrl: "\\x00-\\x1f\\x7f-\\x9f",
  ascii: "\\x00-\\x7f",
};
const shorthands: Record<string, string | undefined> = { d: classes.digit, s: classes.space, w: classes.word };
const anchors: Record<string, string> = { A: "\\A", Z: "\\z", y: "\\b", Y: "\\B" };
const literal = (character: string): string =>
  /[\w\P{ASCII}]/u.test(character) ? character : `\\x{${character.codePointAt(0)?.toString(16)}}`;

function escaped(sequence: string): string {
  const letter = sequence.slice(1);
  if (/^[fnrtv]$/.test(letter)) return sequence;
  if (/^(u|x)./.test(letter)) return `\\x{${letter.slice(1)}}`;
  if (/^[\p{L}\d]?$/u.test(letter)) throw refused(`the escape ${sequence}`);
  return literal(letter);
}

function bracketed(text: string): string {
  const [, not = "", body = ""] = /^\[(\^?)(.*)\]$/s.exec(text) ?? [];
  const members = body.replace(/\[:(\w+):\]|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]+|.)|./gsu, (member, name?: string) => {
    if (name && !Object.hasOwn(classes, name)) throw refused(`the class ${member}`);
    if (name) return classes[name] ?? "";
    return member.startsWith("\\")
      ? (shorthands[member.slice(1)] ?? escaped(member))
      : member === "-"
        ? member
        : literal(member);
  });
  if (/\[[.=]/.test(body)) throw refused("a collating element");
  return `[${not}${members}]`;
}

const pieces =
  /\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]+|.?)|\(\?.?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu;

/** With `extracts`, what it matches counts, and not only whether it does. */
export function toRe2(pattern: string, flags: string, extracts: boolean): string {
  const [prefix = "", embedded = ""] = /^\(\?([a-z]+)\)/.exec(pattern) ?? [];
  const options = flags + embedded;
  if (/[^gicnms]/.test(options)) throw refused(`the flags ${options}`);
  const parts = pattern.slice(prefix.length).match(pieces) ?? [];
  if (extracts) requireSameMatch(parts, /i[^c]*$/.test(options));
  const isByLine = /[nm][^s]*$/.test(options);
  const body = parts.map((part) => {
    const letter = part.startsWith("\\") ? part.slice(1) : "";
    const shorthand = shorthands[letter.toLowerCase()];
    if (shorthand) return `[${letter === letter.toLowerCase() ? "" : "^"}${shorthand}]`;
    if (part.startsWith("\\")) return anchors[letter] ?? escaped(part);
    if (part.startsWith("(?") && part !== "(?:") throw refused("a look-around, or options in its middle");
    return part.length > 1 && part.startsWith("[") ? bracketed(part).replace(/^\[\^/, isByLine ? "[^\\n" : "[^") : part;
  });
  return `(?${/i[^c]*$/.test(options) ? "i" : ""}${isByLine ? "m" : "s"})${body.join("")}`;
}

/**
 * Postgres takes the longest match or, if the first quantifier is lazy, the shortest. RE2 takes the first that it finds.
 * They agree unless quantifiers are of both kinds, or an alternative can end where a later one goes on.
 */
function requireSameMatch(parts: string[], ignoresCase: boolean): void {
  const quantifiers = parts.filter((part) => /^([*+?]|\{\d+,)/.test(part));
  if (new Set(quantifiers.map((part) => part.length > 1 && part.endsWith("?"))).size > 1)
    throw refused("both greedy and lazy quantifiers");
  const groups: string[][][] = [[[]]];
  const close = (): void => {
    const alternatives = groups.pop() ?? [];
    for (const [index, earlier] of alternatives.entries())
      if (alternatives.slice(index + 1).some((later) => mayShadow(earlier, later, ignoresCase)))
        throw refused("an alternative that may match the start of a later one. Put the longer first");
  };
  for (const part of parts) {
    if (part === ")" && groups.length > 1) close();
    else if (part === "|") groups.at(-1)?.push([]);
    else groups.at(-1)?.at(-1)?.push(part);
    if (part.startsWith("(")) groups.push([[]]);
  }
  while (groups.length > 0) close();
}

/** False only where that is plain: they differ in a character, the later is no longer, or the earlier is tied to an end. */
function mayShadow(earlier: string[], later: string[], ignoresCase: boolean): boolean {
  const isRepeated = (part = ""): boolean => /^[*+?{]/.test(part);
  const isOne = (parts: string[], at: number): boolean =>
    /^([^*+?{(^$]|\[.+|\\[^AZyY])$/su.test(parts[at] ?? "") && !/^[*?{]/.test(parts[at + 1] ?? "");
  const matches = (part = "", character = ""): boolean => {
    const shorthand = /^\\[dsw]$/i.test(part);
    return shorthand || part === "."
      ? new RegExp(part, "s").test(character) || character > "~"
      : part.startsWith("[") ||
          (part.at(-1)?.toLowerCase() === character.toLowerCase() && (ignoresCase || part.at(-1) === character));
  };
  const characterOf = (part = ""): string | undefined => (/^([^.]|\\\W)$/su.test(part) ? part.at(-1) : undefined);
  if (
    earlier.at(-1) === "$" ||
    (earlier[0] === "^" && later.at(-1) === "$" && earlier.slice(1).join() === later.slice(0, -1).join())
  )
    return false;
  for (let at = 0; at < later.length; at++) {
    if (!isOne(earlier, at) || !isOne(later, at)) return true;
    const [mine, theirs] = [characterOf(earlier[at]), characterOf(later[at])];
    if ((mine && !matches(later[at], mine)) || (theirs && !matches(earlier[at], theirs))) return false;
    if (isRepeated(earlier[at + 1]) || isRepeated(later[at + 1])) return true;
  }
  return false;
}

export function groupCount(pattern: string): number {
  return (pattern.match(pieces) ?? []).filter((part) => part === "(").length;
}

/** Postgres's own regular expression for a pattern of SIMILAR TO. */
export function fromSimilar(pattern: string, escaper = "\\"): string {
  if ([...escaper].length > 1) throw failure("invalid escape string");
  let body = "";
  let inBrackets = false;
  for (let characters = [...pattern], at = 0; at < characters.length; at++) {
    const character = characters[at] ?? "";
    if (character === escaper && characters[at + 1] === '"') throw refused("a separator");
    if (character === escaper) body += at + 1 < characters.length ? `\\${characters[++at]}` : "";
    else if (inBrackets) body += character === "\\" ? "\\\\" : character;
    else
      body += { "%": ".*", _: ".", "(": "(?:", "\\": "\\\\", ".": "\\.", "^": "\\^", $: "\\$" }[character] ?? character;
    inBrackets = character === "[" || (inBrackets && character !== "]");
  }
  return `^(?:${body})$`;
}

/** The same pattern of LIKE, with a backslash for its escape. */
export function withBackslashes(pattern: string, escaper: string): string {
  if ([...escaper].length > 1) throw failure("invalid escape string");
  let isEscaped = false;
  const characters = [...pattern].map((character) => {
    const wasEscaped = isEscaped;
    isEscaped = character === escaper && !wasEscaped;
    return isEscaped ? "\\" : character === "\\" && !wasEscaped ? "\\\\" : character;
  });
  return characters.join("");
}

/** A group that the pattern lacks is empty. */
export function toRe2Replacement(replacement: string, groups: number): string {
  return replacement.replace(/\\([1-9&\\]?)/g, (whole, mark: string) => {
    if (mark === "&") return "\\0";
    return /\d/.test(mark) ? (Number(mark) <= groups ? whole : "") : "\\\\";
  });
}
