/** Finds the lines and the cells of COPY's text and CSV formats. Pure. */
import type { CopyOptions } from "./options.ts";
import { malformed } from "./reader.ts";

export interface Splitter {
  /** Where the row that starts at `from` ends, before its line break, or else where the bytes end. */
  lineEnd(bytes: Buffer, from: number): number;
  /** The line breaks inside that row's values, which count in the numbers of lines. */
  breaks: number;
  /** Gives where the cell at `from` ends. Its value, without quotes and escapes, then lies from there to `valueEnd`. */
  takeCell(bytes: Buffer, from: number, lineEnd: number): number;
  valueEnd: number;
}

const [newline, carriageReturn, backslash] = [0x0a, 0x0d, 0x5c];

export function splitterFor(options: CopyOptions): Splitter {
  return options.format === "csv" ? csvSplitter(options) : textSplitter(options);
}

const controls = new Map([..."btnvfr"].map((letter, index) => [letter, 8 + index]));

/** The byte that stands for what follows a backslash, and the length of that. */
function unescaped(following: string): [byte: number, length: number] {
  const [code = ""] = /^(?:[0-7]{1,3}|x[\da-fA-F]{1,2}|.)/s.exec(following) ?? [];
  if (code === ".") throw malformed("The end marker \\. must be alone on its line.");
  if (/^[0-7]/.test(code)) return [Number.parseInt(code, 8), code.length];
  if (code.length > 1) return [Number.parseInt(code.slice(1), 16), code.length];
  return [controls.get(code) ?? code.charCodeAt(0), 1];
}

function textSplitter({ delimiter }: CopyOptions): Splitter {
  return {
    breaks: 0,
    valueEnd: 0,
    lineEnd(bytes, from) {
      for (let at = from; at < bytes.length; at++) {
        const byte = bytes[at];
        if (byte === newline || byte === carriageReturn) return at;
        if (byte === backslash) at++;
      }
      return bytes.length;
    },
    takeCell(bytes, from, end) {
      let to = from;
      let at = from;
      while (at < end && bytes[at] !== delimiter) {
        const byte = bytes[at++] as number;
        if (byte !== backslash) bytes[to++] = byte;
        else if (at < end) {
          const [meant, length] = unescaped(bytes.toString("latin1", at, Math.min(at + 3, end)));
          bytes[to++] = meant;
          at += length;
        }
      }
      this.valueEnd = to;
      return at;
    },
  };
}

function csvSplitter({ delimiter, quote, escape: escapeByte }: CopyOptions): Splitter {
  const escapes = (bytes: Buffer, at: number): boolean =>
    bytes[at] === escapeByte && (bytes[at + 1] === quote || bytes[at + 1] === escapeByte);
  return {
    breaks: 0,
    valueEnd: 0,
    lineEnd(bytes, from) {
      this.breaks = 0;
      let quoted = false;
      for (let at = from; at < bytes.length; at++) {
        const byte = bytes[at];
        if (quoted && escapes(bytes, at)) at++;
        else if (byte === quote) quoted = !quoted;
        else if (!quoted && (byte === newline || byte === carriageReturn)) return at;
        else if (byte === newline) this.breaks++;
      }
      return bytes.length;
    },
    takeCell(bytes, from, end) {
      let quoted = false;
      let to = from;
      let at = from;
      for (; at < end && (quoted || bytes[at] !== delimiter); at++) {
        if (quoted && escapes(bytes, at)) bytes[to++] = bytes[++at] as number;
        else if (bytes[at] === quote) quoted = !quoted;
        else bytes[to++] = bytes[at] as number;
      }
      if (quoted) throw malformed("A quoted value is never closed.");
      this.valueEnd = to;
      return at;
    },
  };
}
