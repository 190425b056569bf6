import type { ReactNode } from "react";

interface Props<Row> {
  label: string;
  /** Each column's cell, by its header, which is shown with a capital. */
  columns: Record<string, (row: Row) => ReactNode>;
  /** The headers of the columns that hold numbers. */
  numbers?: string[];
  /** The header of the column that holds buttons, which is for screen readers only. */
  buttons?: string;
  rows: Row[];
  /** For rows with links or buttons, whose focus and dialogs must stay with them when the list changes. */
  rowKey?(row: Row): string | number | bigint;
  /** Shown in place of a table without rows. */
  empty?: ReactNode;
}

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A list of things. The rows of a query go in `Grid`. */
export function DataTable<Row>({ label, columns, numbers = [], buttons = "actions", rows, rowKey, empty }: Props<Row>) {
  if (rows.length === 0 && empty) return <div className="data-table">{empty}</div>;
  const classOf = (header: string) => (header === buttons || numbers.includes(header) ? "right" : undefined);
  return (
    <div className="data-table">
      <table aria-label={label}>
        <thead>
          <tr>
            {Object.keys(columns).map((header) => (
              <th key={header} scope="col" className={classOf(header)}>
                {header === buttons ? <span className="unseen">{capital(header)}</span> : capital(header)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, at) => (
            <tr key={rowKey?.(row) ?? at}>
              {Object.entries(columns).map(([header, cell]) => (
                <td key={header} className={classOf(header)}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
