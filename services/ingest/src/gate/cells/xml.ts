/** As much of XML as workbooks use. No element that is asked for contains another of its name. */
import { refusal } from "@lakehouse/delimited/refusal";

export interface Element {
  attributes: string;
  content: string;
}

const tags = new Map<string, RegExp>();
const attributePatterns = new Map<string, RegExp>();
const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

function cached(patterns: Map<string, RegExp>, name: string, make: () => RegExp): RegExp {
  if (!patterns.has(name)) patterns.set(name, make());
  return patterns.get(name) as RegExp;
}

/** The elements of a name, whatever their namespace prefix. */
export function* elements(xml: string, name: string): Generator<Element> {
  const tag = cached(tags, name, () => new RegExp(`<((?:\\w+:)?${name})(?=[\\s/>])((?:"[^"<]*"|[^"<>])*)>`, "g"));
  for (let at = 0; ; ) {
    tag.lastIndex = at;
    const [, fullName, attributes = ""] = tag.exec(xml) ?? [];
    if (!fullName) return;
    const start = tag.lastIndex;
    at = attributes.endsWith("/") ? start : xml.indexOf(`</${fullName}>`, start);
    if (at < 0) throw refusal("The workbook is damaged or cut short.");
    yield { attributes, content: xml.slice(start, at) };
  }
}

export function element(xml: string | undefined, name: string): Element | undefined {
  return elements(xml ?? "", name).next().value;
}

export function attribute(of: Element | undefined, name: string): string | undefined {
  const pattern = cached(attributePatterns, name, () => new RegExp(`\\s(?:\\w+:)?${name}\\s*=\\s*(["'])(.*?)\\1`, "s"));
  const value = pattern.exec(of?.attributes ?? "")?.[2];
  return value && textOf(value);
}

/** Resolves entities, and Excel's own escapes such as `_x000D_`. */
export function textOf(content: string): string {
  return content
    .replace(/\r\n?/g, "\n")
    .replace(/<!\[CDATA\[(.*?)\]\]>|&#(x[\da-f]{1,5}|\d{1,6});|&(\w+);/gis, (whole, data, code, name) =>
      code ? String.fromCodePoint(Number(`0${code}`)) : (data ?? entities[name] ?? whole),
    )
    .replace(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}
