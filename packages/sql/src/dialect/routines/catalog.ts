/** The functions with which clients ask about the catalog. */
import { catalogSignatures, type Template } from "../../postgres/functions.ts";
import { quoteValue } from "../../quote.ts";
import { keywords } from "../runtime/text.ts";
import { typeCalled } from "../types.ts";
import { fail, fill, noConnection, type Value } from "../values.ts";
import { forms, type Invocation, type Routine, scalar, typed } from "./routine.ts";

/** Each list of types that a signature's own stands for. */
function spelt([first, ...rest]: string[]): string[][] {
  if (!first) return [[]];
  const name = first.replace("?", "");
  const tails = spelt(rest);
  const given = (name === "object" ? ["text", "oid"] : [name]).flatMap((each) => tails.map((tail) => [each, ...tail]));
  return first === name ? given : [...given, ...tails];
}

function templated(signature: string, template: Template): Routine[] {
  return scalar(signature).flatMap((form) => {
    const type = typeCalled(form.gives);
    const sql = ({ args, connection = noConnection }: Invocation): Value => {
      const given = args.map((arg) => arg.sql);
      return typed(`CAST((${template(given, connection)}) AS ${type.engine})`, type);
    };
    return spelt(form.takes).map((takes) => ({ ...form, takes, sql, agrees: false }));
  });
}

const namePart = String.raw`"(?:[^"]|"")+"|[\pL_][\pL\d_$]*`;
const parsedName = String.raw`CASE WHEN NOT regexp_full_match($1, '\s*(${namePart})\s*([.]\s*(${namePart})\s*)*')
  THEN ${fail("string is not a valid identifier")}
  ELSE list_transform(regexp_extract_all($1, '${namePart}'),
    lambda __e: CASE WHEN starts_with(__e, '"') THEN replace(__e[2:-2], '""', '"') ELSE lower(__e) END) END`;

/** Each row is a struct, since clients select it whole and take its fields later. */
function numberedItems({ args: [array] }: Invocation): Value {
  const sql = fill("list_transform($1, lambda __e, __i: struct_pack(x := __e, n := __i))", array?.sql ?? "");
  return typed(sql, { name: "other", engine: `STRUCT(x ${array?.type.element?.engine}, n INTEGER)` });
}

export const catalogRoutines: Routine[] = [
  ...Object.entries(catalogSignatures).flatMap(([signature, template]) => templated(signature, template)),
  ...scalar("parse_ident(text) _text", parsedName),
  ...forms("set", "_pg_expandarray(array) record", numberedItems),
  // No table is a partition of another.
  ...forms("set", "pg_partition_ancestors(regclass) relid regclass", "[struct_pack(relid := $1)]"),
  ...forms(
    "set",
    "pg_get_keywords() word text, catcode char",
    quoteValue([...keywords, "qualify"].map((word) => ({ word, catcode: "R" }))),
  ),
];
