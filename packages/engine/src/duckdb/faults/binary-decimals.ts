/**
 * The writer of `FORMAT postgres_binary` pads a decimal's fraction to a multiple of four digits. It does so in the
 * decimal's own integer, and writes another number if that overflows.
 */

/** Whether it is a decimal's type, and its integer has room for the padding. */
export function isDecimalWrittenRight(type: string): boolean {
  const [, precision, scale] = /^DECIMAL\((\d+),(\d+)\)$/.exec(type) ?? [];
  const digits = [4, 9, 18, 38].find((most) => Number(precision) <= most) ?? 0;
  return 4 * Math.ceil(Number(scale) / 4) <= digits;
}
