/** Overrides for what the gate detects in a file. */
import { CheckField, SelectField, TextArea, TextField } from "../ui/fields.tsx";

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

/** As fields of an `ImportHeader`. */
export function headerOf({
  header,
  skipRows,
  skipAfterHeader,
  skipFooter,
  nullMarker,
  columnTypes = "",
  ...same
}: Options) {
  return {
    ...same,
    header: header ? header === "yes" : undefined,
    skipRows: skipRows ? Number(skipRows) : undefined,
    skipAfterHeader: skipAfterHeader ? Number(skipAfterHeader) : undefined,
    skipFooter: skipFooter ? Number(skipFooter) : undefined,
    nullMarkers: nullMarker ? [nullMarker] : [],
    columnTypes: columnTypes.split("\n").filter((line) => line.trim()),
  };
}

export function ReadOptions({ value, onChange }: { value: Options; onChange(options: Options): void }) {
  const set = (name: keyof Options) => (changed: string | boolean) => onChange({ ...value, [name]: changed });
  const detect = ["", "Detect"] as const;
  return (
    <>
      <div className="columns">
        <SelectField
          label="Format"
          options={[detect, "csv", "json", "jsonl", "xlsx", "parquet"]}
          value={value.format ?? ""}
          onChange={set("format")}
        />
        <SelectField
          label="First row is a header"
          options={[detect, "yes", "no"]}
          value={value.header ?? ""}
          onChange={set("header")}
        />
        {(Object.keys(texts) as Text[]).map((name) => (
          <TextField
            key={name}
            label={texts[name][0]}
            placeholder={texts[name][1]}
            type={name.startsWith("skip") ? "number" : "text"}
            value={value[name] ?? ""}
            onChange={set(name)}
          />
        ))}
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
