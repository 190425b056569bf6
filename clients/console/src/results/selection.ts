/** A rectangle of cells, and how keys move it. Pure. */

export interface Cell {
  row: number;
  column: number;
}

/** `head` is the corner that moves. */
export interface Selection {
  anchor: Cell;
  head: Cell;
}

export function bounds({ anchor, head }: Selection) {
  return {
    top: Math.min(anchor.row, head.row),
    bottom: Math.max(anchor.row, head.row),
    left: Math.min(anchor.column, head.column),
    right: Math.max(anchor.column, head.column),
  };
}

export function contains(selection: Selection, { row, column }: Cell): boolean {
  const { top, bottom, left, right } = bounds(selection);
  return row >= top && row <= bottom && column >= left && column <= right;
}

type Press = Pick<KeyboardEvent, "key" | "shiftKey" | "ctrlKey" | "metaKey">;

/** Undefined for a key that moves nothing. `last` is the grid's last cell. */
export function moved({ anchor, head }: Selection, press: Press, last: Cell, pageRows: number): Selection | undefined {
  const far = press.ctrlKey || press.metaKey;
  if (far && press.key === "a") return { anchor: last, head: { row: 0, column: 0 } };
  const step = far ? Infinity : 1;
  const steps: Record<string, [rows: number, columns: number]> = {
    ArrowUp: [-step, 0],
    ArrowDown: [step, 0],
    ArrowLeft: [0, -step],
    ArrowRight: [0, step],
    PageUp: [-pageRows, 0],
    PageDown: [pageRows, 0],
    Home: [far ? -Infinity : 0, -Infinity],
    End: [far ? Infinity : 0, Infinity],
  };
  const by = steps[press.key];
  if (!by) return undefined;
  const within = (at: number, most: number) => Math.max(0, Math.min(at, most));
  const next = { row: within(head.row + by[0], last.row), column: within(head.column + by[1], last.column) };
  return { anchor: press.shiftKey ? anchor : next, head: next };
}
