/** Limits that the operator sets, in bytes. */
export interface SizeLimits {
  unpacked: number;
  /** Of any one unpacked part of a workbook, which is held in memory. */
  workbook: number;
}

export const maxColumns = 2000;
export const maxNesting = 32;
