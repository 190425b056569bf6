/**
 * Parses JSON, keeping what `JSON.parse` loses: every digit of a number, repeated keys, and lines.
 * `@streamparser/json` drops a repeated key's first value, refuses Python's NaN, and makes an import about 30% slower.
 */

import { refusal, rowTooLong, type TextWindow, take, takeLines } from "@lakehouse/delimited";
import { maxNesting } from "../limits.ts";

export type JsonValue = null | boolean | string | { digits: string } | JsonValue[] | Map<string, JsonValue>;

const blank = /[ \t\r\n]*/y;
// Python writes NaN, Infinity and -Infinity, though JSON has no such numbers.
const number = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|NaN|-?Infinity/y;
const word = /true|false|null/y;
const characters = /[^"\\\r\n]*/y;
const escaped = /\\./y;

/** The next character that isn't white space. */
export function peek(window: TextWindow): string | undefined {
  if (window.text.charCodeAt(window.at) <= 32) takeLines(window, blank);
  return window.text[window.at];
}

export function accept(window: TextWindow, sign: string): boolean {
  if (peek(window) !== sign) return false;
  window.at++;
  return true;
}

export function unexpected(window: TextWindow, wanted: string): Error {
  const { text, at, line } = window;
  if (at < text.length) {
    const value = text.slice(at, at + 30).split(/[\r\n]/)[0];
    return refusal({ line, value, reason: `is not valid JSON: expected ${wanted}.` });
  }
  if (window.final) return refusal({ line, reason: `The JSON is cut short: expected ${wanted}.` });
  return rowTooLong(line, "If the records are in a list under one key, name it in the option records.");
}

/** Calls `takeItem` for each item up to `close`. The opening bracket is already read. Allows a trailing comma. */
export function takeItems(window: TextWindow, close: string, takeItem: () => void): void {
  while (!accept(window, close)) {
    takeItem();
    if (!accept(window, ",") && peek(window) !== close) throw unexpected(window, `a comma or ${close}`);
  }
}

export function takeKey(window: TextWindow): string {
  if (peek(window) !== '"') throw unexpected(window, "a key in double quotes");
  const key = takeString(window);
  if (!accept(window, ":")) throw unexpected(window, "a colon");
  return key;
}

export function takeValue(window: TextWindow, depth = 0): JsonValue {
  if (peek(window) === '"') return takeString(window);
  const { line } = window;
  if (depth > maxNesting) throw refusal({ line, reason: `The JSON is nested more than ${maxNesting} deep.` });
  if (accept(window, "[")) {
    const items: JsonValue[] = [];
    takeItems(window, "]", () => items.push(takeValue(window, depth + 1)));
    return items;
  }
  if (accept(window, "{")) {
    const fields = new Map<string, JsonValue>();
    takeItems(window, "}", () => {
      const key = takeKey(window);
      if (fields.has(key)) throw refusal({ line: window.line, value: key, reason: "is a key twice in one object." });
      fields.set(key, takeValue(window, depth + 1));
    });
    return fields;
  }
  const digits = take(window, number);
  if (digits) return { digits };
  const literal = take(window, word);
  if (!literal) throw unexpected(window, "a value");
  return literal === "null" ? null : literal === "true";
}

function takeString(window: TextWindow): string {
  const start = window.at++;
  const plain = take(window, characters) ?? "";
  while (take(window, escaped)) take(window, characters);
  if (window.text[window.at] !== '"') throw unexpected(window, "a closing quote");
  if (++window.at - start === plain.length + 2) return plain;
  const written = window.text.slice(start, window.at);
  try {
    const text: string = JSON.parse(written);
    if (text.isWellFormed()) return text;
  } catch {
    // Refused below.
  }
  throw refusal({ line: window.line, value: written.slice(1, -1), reason: "has an escape that is no character." });
}

export function printJson(value: JsonValue): string {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(printJson)}]`;
  if (value instanceof Map)
    return `{${[...value].map(([key, field]) => `${JSON.stringify(key)}:${printJson(field)}`)}}`;
  return value.digits;
}
