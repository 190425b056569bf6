/** Runs the statement again for its whole result, however few rows the grid has. */
import { FileFormat } from "@lakehouse/proto/v1";
import { Download } from "lucide-react";
import { lake, useTask } from "../api/index.ts";
import { counted } from "../ui/format.ts";
import { Button, Menu, toast, toastFailure } from "../ui/index.ts";
import type { Tab } from "./tabs.ts";

const formats = [
  { label: "CSV", ending: "csv", format: FileFormat.CSV },
  { label: "CSV, safe for spreadsheets", ending: "csv", format: FileFormat.CSV, spreadsheetSafe: true },
  { label: "JSON Lines", ending: "jsonl", format: FileFormat.JSONL },
  { label: "Parquet", ending: "parquet", format: FileFormat.PARQUET },
];

async function download(
  { name, project, engine }: Tab,
  sql: string,
  { ending, format, spreadsheetSafe }: (typeof formats)[number],
) {
  const { header, data } = await lake.statements.downloadResult({ sql, project, engine, format, spreadsheetSafe });
  // The browser can move blobs to disk. No file appears until the last has come, so none is ever short.
  const parts = await Array.fromAsync(data, (chunk) => new Blob([chunk as Uint8Array<ArrayBuffer>]));
  const href = URL.createObjectURL(new Blob(parts, { type: header.mediaType }));
  Object.assign(document.createElement("a"), { href, download: `${name}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  toast(`Exported ${counted(header.rowCount, "row")}.`, header.warnings);
}

export function Export({ tab, sql }: { tab: Tab; sql: string }) {
  const exporting = useTask((as: (typeof formats)[number]) => download(tab, sql, as), toastFailure);
  return (
    <Menu label="Export" tone="quiet" icon={Download} busy={exporting.isPending}>
      {formats.map((format) => (
        <Button key={format.label} tone="quiet" onClick={() => exporting.run(format)}>
          {format.label}
        </Button>
      ))}
    </Menu>
  );
}
