/** Limits that the operator sets, in bytes. */
export interface SizeLimits {
  unpacked: number;
  /** Of any one unpacked part of a workbook, which is held in memory. */
  workbook: number;
}

export const maxColumns = 2000;
/** In characters, for a row or a JSON record, and so for any one value. */
export const maxRowLength = 8_000_000;
export const maxNesting = 32;
