import { failure } from "./failure.ts";

/** Reads an array of one dimension, such as `{1,"a b",NULL}`. */
export function readArray(text: string): (string | null)[] {
  const malformed = (): Error =>
    failure(`malformed array literal: "${text.slice(0, 200)}"`, "An array has one dimension, and starts at 1.");
  const inside = /^\s*\{(.*)\}\s*$/s.exec(text)?.[1];
  if (inside === undefined) throw malformed();
  if (inside.trim() === "") return [];
  const item =
    /[ \t\n\r\v\f]*(?:"((?:[^"\\]|\\.)*)"|((?:[^"\\{}, \t\n\r\v\f]|\\.|[ \t\n\r\v\f]+(?=[^, \t\n\r\v\f]))+))[ \t\n\r\v\f]*(,|$)/sy;
  const items: (string | null)[] = [];
  for (let isLast = false; !isLast; ) {
    const [found, quoted, bare = "", comma] = item.exec(inside) ?? [];
    if (found === undefined) throw malformed();
    items.push(quoted === undefined && /^null$/i.test(bare) ? null : (quoted ?? bare).replace(/\\(.)/gs, "$1"));
    isLast = !comma;
  }
  return items;
}
