/** The lake's hints name an option as the API does. The console shows the label of the field that sets it. Pure. */

export const optionLabels = {
  format: "Format",
  header: "First row is a header",
  delimiter: "Delimiter",
  quoting: "Quotes in a value",
  encoding: "Encoding",
  dateFormat: "Date format",
  decimalSeparator: "Decimal separator",
  skipRows: "Lines above the table",
  skipAfterHeader: "Rows after the header",
  skipFooter: "Rows below the table",
  sheet: "Excel sheet",
  records: "JSON key of the records",
  nullMarkers: "Missing values",
  columnTypes: "Column types",
  trim: "Remove the spaces around text",
  padRows: "Fill short rows with NULLs",
  keepFooter: "Read last rows that look like totals or notes as data",
} as const;

const anOption = `(?:${Object.keys(optionLabels).join("|")})\\b`;
const options = new RegExp(`\\b(options?) (${anOption}(?:(?:, | and | or )${anOption})*)`, "g");

export function inConsoleWords(text: string): string {
  const label = (name: string) => `“${optionLabels[name as keyof typeof optionLabels]}”`;
  return text.replaceAll(options, (_, noun, names) => `${noun} ${names.replaceAll(new RegExp(anOption, "g"), label)}`);
}
