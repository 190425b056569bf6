/** The rows of a result. Only the cells in view exist, so its size hardly matters. */
// biome-ignore-all lint/a11y/useSemanticElements: a table can't be laid out with most of its cells missing
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and names its active cell
import type { QueryResult } from "@lakehouse/client";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type MouseEvent, useId, useMemo, useRef, useState } from "react";
import { copy } from "../ui/clipboard.ts";
import { counted, formatCount } from "../ui/format.ts";
import { openDialog } from "../ui/index.ts";
import { bounds, type Cell, contains, moved, type Selection } from "./selection.ts";
import { ValueDialog } from "./ValueDialog.tsx";
import { cellText, isNumeric, printerFor, tabSeparated } from "./values.ts";

const rowHeight = 27;
const headerHeight = 42;
const charWidth = 7.3;
const origin = { row: 0, column: 0 };

function layOut({ columns, rows }: QueryResult) {
  const sample = [...rows.slice(0, 100), ...rows.slice(-20)];
  return columns.map(({ name, type }, at) => {
    const print = printerFor(type);
    const lengths = sample.map((row) => print(row[at] ?? null).length + 1);
    const chars = Math.max(6, name.length, Math.min(type.length, 14), ...lengths);
    return { name, type, print, numeric: isNumeric(type), width: Math.ceil(Math.min(chars, 48) * charWidth) + 26 };
  });
}

/** Give it a new `key` with each result. */
export function Grid({ label, result }: { label: string; result: QueryResult }) {
  const { rows } = result;
  const columns = useMemo(() => layOut(result), [result]);
  const gutter = Math.ceil(formatCount(rows.length).length * charWidth) + 24;
  const [selection, setSelection] = useState<Selection>({ anchor: origin, head: origin });
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  const getScrollElement = () => scroller.current;
  const down = useVirtualizer({
    ...{ getScrollElement, count: rows.length, estimateSize: () => rowHeight, overscan: 8 },
    ...{ paddingStart: headerHeight, scrollPaddingStart: headerHeight },
  });
  const across = useVirtualizer({
    ...{ getScrollElement, count: columns.length, estimateSize: (at) => columns[at]?.width ?? 0, overscan: 2 },
    ...{ horizontal: true, paddingStart: gutter, scrollPaddingStart: gutter },
  });
  const shownRows = down.getVirtualItems();
  const shownColumns = across.getVirtualItems().map((item) => ({ ...item, ...columns[item.index] }));
  const { head } = selection;
  const headShown =
    shownRows.some((it) => it.index === head.row) && shownColumns.some((it) => it.index === head.column);

  function textAt({ row, column }: Cell): string | null {
    const value = rows[row]?.[column] ?? null;
    return value === null ? null : (columns[column]?.print(value) ?? "");
  }

  const showWhole = (cell: Cell) =>
    openDialog(<ValueDialog column={result.columns[cell.column]} text={textAt(cell)} />);

  function copySelection(): void {
    const { top, bottom, left, right } = bounds(selection);
    const span = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, at) => from + at);
    const texts = span(top, bottom).map((row) => span(left, right).map((column) => textAt({ row, column })));
    const cells = texts.length * (right - left + 1);
    copy(cells === 1 ? (textAt(head) ?? "") : tabSeparated(texts), counted(cells, "cell"));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (rows.length === 0) return;
    const command = event.ctrlKey || event.metaKey;
    const pageRows = Math.floor((event.currentTarget.clientHeight - headerHeight) / rowHeight);
    const next = moved(selection, event, { row: rows.length - 1, column: columns.length - 1 }, pageRows);
    if (next) {
      setSelection(next);
      down.scrollToIndex(next.head.row);
      across.scrollToIndex(next.head.column);
    } else if (event.key === "Enter" && !command) showWhole(head);
    else if (event.key === "c" && command) copySelection();
    else return;
    event.preventDefault();
  }

  function select({ buttons, shiftKey, type }: MouseEvent, cell: Cell): void {
    if (buttons === 1) setSelection({ anchor: shiftKey || type !== "mousedown" ? selection.anchor : cell, head: cell });
  }

  return (
    <div
      ref={scroller}
      className="grid"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-colcount={columns.length}
      aria-multiselectable
      aria-activedescendant={headShown ? id : undefined}
      onKeyDown={onKeyDown}
    >
      <div
        role="rowgroup"
        style={{ width: across.getTotalSize(), height: Math.max(down.getTotalSize(), headerHeight) }}
      >
        <div role="row" aria-rowindex={1} className="grid-header" style={{ height: headerHeight }}>
          <div className="gutter" aria-hidden style={{ width: gutter }} />
          {shownColumns.map(({ index, start, size, name, type, numeric }) => (
            <div
              key={index}
              role="columnheader"
              aria-colindex={index + 1}
              className={numeric ? "number" : undefined}
              style={{ left: start, width: size }}
              title={`${name} ${type}`}
            >
              <strong className="clipped">{name}</strong>
              <small className="clipped">{type}</small>
              <Resizer onResize={(width) => across.resizeItem(index, width)} />
            </div>
          ))}
        </div>
        {shownRows.map(({ index: row, start: top }) => (
          <div key={row} role="row" aria-rowindex={row + 2} className="grid-row" style={{ top, height: rowHeight }}>
            <div className="gutter" aria-hidden style={{ width: gutter }}>
              {formatCount(row + 1)}
            </div>
            {shownColumns.map(({ index: column, start, size, numeric }) => {
              const text = textAt({ row, column });
              const isHead = row === head.row && column === head.column;
              return (
                <div
                  key={column}
                  id={isHead ? id : undefined}
                  role="gridcell"
                  aria-colindex={column + 1}
                  aria-selected={contains(selection, { row, column })}
                  className={`${numeric ? "number" : ""} ${isHead ? "head" : ""}`}
                  style={{ left: start, width: size }}
                  onMouseDown={(event) => select(event, { row, column })}
                  onMouseEnter={(event) => select(event, { row, column })}
                  onDoubleClick={() => showWhole({ row, column })}
                >
                  {text ? cellText(text) : <span className="absent">{text === null ? "NULL" : "empty"}</span>}
                </div>
              );
            })}
          </div>
        ))}
      </div>
    </div>
  );
}

/** The right edge of a column's header. */
function Resizer({ onResize }: { onResize(width: number): void }) {
  return (
    <div
      className="resizer"
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        const left = currentTarget.parentElement?.getBoundingClientRect().left ?? 0;
        if (currentTarget.hasPointerCapture(pointerId)) onResize(Math.max(48, clientX - left));
      }}
    />
  );
}
