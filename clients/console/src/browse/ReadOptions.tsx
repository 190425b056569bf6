/** Overrides for what the gate detects in a file, as an import, a source and a mount all take them. */
import type { ReadOptions } from "@lakehouse/proto/v1";
import { type Control, itemsIn } from "../ui/form.ts";
import { yesOrNo } from "../ui/format.ts";
import { optionLabels } from "../ui/hints.ts";
import { CheckField, SelectField, TextField } from "../ui/index.ts";

const choices = {
  format: ["csv", "json", "jsonl", "xlsx", "parquet"],
  header: ["yes", "no"],
  quoting: ["doubled", "backslash", "none"],
};

const placeholders = {
  delimiter: "Such as ; or tab",
  encoding: "UTF-8",
  dateFormat: "dmy, mdy or %d/%m/%Y",
  decimalSeparator: "A point or a comma",
  skipRows: "Detect",
  skipAfterHeader: "Detect",
  skipFooter: "Detect",
  sheet: "A name or a number",
  records: "Detect",
  nullMarkers: "Such as n/a, -",
};

type Text = keyof typeof choices | keyof typeof placeholders;
type Flag = "trim" | "padRows";
export type ReadValues = Record<Text, string> & Record<Flag, boolean>;

const texts = Object.keys({ ...choices, ...placeholders }) as Text[];

export function readValuesOf(read: Partial<Pick<ReadOptions, Text | Flag>> = {}): ReadValues {
  return {
    ...(Object.fromEntries(texts.map((name) => [name, String(read[name] ?? "")])) as Record<Text, string>),
    header: read.header === undefined ? "" : yesOrNo(read.header),
    nullMarkers: read.nullMarkers?.join(", ") ?? "",
    trim: !!read.trim,
    padRows: !!read.padRows,
  };
}

const numberIn = (text: string) => (text ? Number(text) : undefined);

/** As the API takes them. */
export function readOptionsOf(values: ReadValues) {
  const { format, quoting, delimiter, dateFormat, sheet, records, trim, padRows } = values;
  return {
    format,
    quoting,
    delimiter,
    dateFormat,
    sheet,
    records,
    trim,
    padRows,
    encoding: values.encoding.trim(),
    decimalSeparator: values.decimalSeparator.trim(),
    header: values.header ? values.header === "yes" : undefined,
    skipRows: numberIn(values.skipRows),
    skipAfterHeader: numberIn(values.skipAfterHeader),
    skipFooter: numberIn(values.skipFooter),
    nullMarkers: itemsIn(values.nullMarkers),
  };
}

export const describeRead = (values: ReadValues): Record<string, string> => ({
  ...Object.fromEntries(texts.map((name) => [optionLabels[name], values[name]])),
  [optionLabels.trim]: yesOrNo(values.trim),
  [optionLabels.padRows]: yesOrNo(values.padRows),
});

interface Props {
  field: ((name: Text) => Control<string>) & ((name: Flag) => Control<boolean>);
  /** Leaves out all the others. */
  only?: Text[];
}

export function ReadFields({ field, only }: Props) {
  function control(name: Text) {
    const props = { label: optionLabels[name], ...field(name) };
    const options = choices[name as keyof typeof choices];
    if (options) return <SelectField key={name} options={[["", "Detect"], ...options]} {...props} />;
    const placeholder = placeholders[name as keyof typeof placeholders];
    return (
      <TextField key={name} type={name.startsWith("skip") ? "number" : "text"} placeholder={placeholder} {...props} />
    );
  }
  return (
    <>
      <div className="columns">{(only ?? texts).map(control)}</div>
      {!only && <CheckField label={optionLabels.trim} {...field("trim")} />}
      {!only && <CheckField label={optionLabels.padRows} {...field("padRows")} />}
    </>
  );
}
