/** Overrides for what the gate detects in a file. */
import { CheckField, SelectField, TextArea, TextField } from "../ui/index.ts";

const texts = {
  delimiter: ["Delimiter", "Such as ; or tab"],
  encoding: ["Encoding", "UTF-8"],
  dateFormat: ["Date format", "Such as dmy or mdy"],
  decimalSeparator: ["Decimal separator", "A point or a comma"],
  skipRows: ["Lines above the table", "Detect"],
  skipAfterHeader: ["Rows after the header", "Detect"],
  skipFooter: ["Rows below the table", "Detect"],
  sheet: ["Excel sheet", "A name or a number"],
  records: ["JSON key of the records", "Detect"],
  nullMarker: ["Text for NULL", "Such as n/a"],
} as const;

type Text = keyof typeof texts;
type Options = Partial<
  Record<Text | "format" | "header" | "columnTypes", string> & Record<"trim" | "padRows", boolean>
>;

export const noOptions: Options = {};

const detect = ["", "Detect"] as const;
const numberIn = (text: string | undefined) => (text ? Number(text) : undefined);

/** Where a file's table starts, as both an import and a mount are told. */
export function startOf({ header, skipRows, skipAfterHeader }: Options) {
  return {
    header: header ? header === "yes" : undefined,
    skipRows: numberIn(skipRows),
    skipAfterHeader: numberIn(skipAfterHeader),
  };
}

/** As fields of an `ImportHeader`. */
export function headerOf({ skipFooter, nullMarker, columnTypes = "", ...same }: Options) {
  return {
    ...same,
    ...startOf(same),
    skipFooter: numberIn(skipFooter),
    nullMarkers: nullMarker ? [nullMarker] : [],
    columnTypes: columnTypes.split("\n").filter((line) => line.trim()),
  };
}

interface Props {
  value: Options;
  onChange(options: Options): void;
}

/** Whether there is a header, and then the options that are typed: all of them, or `only` some. */
export function TableFields({ value, onChange, only = Object.keys(texts) as Text[] }: Props & { only?: Text[] }) {
  const field = (name: Text | "header") => ({
    value: value[name] ?? "",
    onChange: (text: string) => onChange({ ...value, [name]: text }),
  });
  return (
    <>
      <SelectField label="First row is a header" options={[detect, "yes", "no"]} {...field("header")} />
      {only.map((name) => (
        <TextField
          key={name}
          label={texts[name][0]}
          placeholder={texts[name][1]}
          type={name.startsWith("skip") ? "number" : "text"}
          {...field(name)}
        />
      ))}
    </>
  );
}

export function ReadOptions({ value, onChange }: Props) {
  const set = (name: keyof Options) => (changed: string | boolean) => onChange({ ...value, [name]: changed });
  return (
    <>
      <div className="columns">
        <SelectField
          label="Format"
          options={[detect, "csv", "json", "jsonl", "xlsx", "parquet"]}
          value={value.format ?? ""}
          onChange={set("format")}
        />
        <TableFields value={value} onChange={onChange} />
      </div>
      <TextArea
        label="Column types"
        hint="One a line, as zip=VARCHAR."
        rows={2}
        value={value.columnTypes ?? ""}
        onChange={set("columnTypes")}
      />
      <CheckField label="Remove the spaces around text" value={!!value.trim} onChange={set("trim")} />
      <CheckField label="Fill short rows with NULLs" value={!!value.padRows} onChange={set("padRows")} />
    </>
  );
}
