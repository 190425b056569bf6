/** Reads a workbook's XML an element at a time, so that a sheet is never one tree. Names lose their namespace prefix. */
import { SaxesParser } from "saxes";
import { maxNesting } from "../limits.ts";
import { damaged } from "./zip.ts";

export interface Element {
  name: string;
  attributes: Record<string, string>;
  children: Element[];
  text: string;
}

const chunkSize = 2 ** 16;
/** The most elements in one parsed tree, so that a small file can't fill the memory. */
const maxElements = 2_000_000;

/** The outermost elements of a name. */
export function* elements(xml: string, wanted: string): Generator<Element> {
  const open: Element[] = [];
  const closed: Element[] = [];
  let depth = 0;
  let count = 0;
  const parser = new SaxesParser({ xmlns: false, position: false });
  const addText = (text: string): void => {
    const parent = open.at(-1);
    if (parent) parent.text += text;
  };
  parser.on("opentag", (tag) => {
    if (++depth > maxNesting) parser.fail(`elements are nested more than ${maxNesting} deep.`);
    const name = tag.name.slice(tag.name.indexOf(":") + 1);
    if (open.length === 0 && name !== wanted) return;
    count = open.length === 0 ? 1 : count + 1;
    if (count > maxElements) parser.fail(`one ${wanted} has more than ${maxElements} elements.`);
    const element: Element = { name, attributes: tag.attributes, children: [], text: "" };
    open.at(-1)?.children.push(element);
    open.push(element);
  });
  parser.on("closetag", () => {
    depth--;
    const element = open.pop();
    if (element && open.length === 0) closed.push(element);
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("error", ({ message }) => {
    throw damaged(`Its XML can't be read: ${message}`);
  });
  for (let at = 0; at < xml.length; at += chunkSize) {
    parser.write(xml.slice(at, at + chunkSize));
    yield* closed.splice(0);
  }
  if (xml) parser.close();
}

export function child(parent: Element | undefined, name: string): Element | undefined {
  return parent?.children.find((each) => each.name === name);
}

/** Resolves Excel's own escapes, such as `_x000D_`. */
export function unescaped(text: string): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}
