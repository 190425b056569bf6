/** The pieces of a generated page. */

export function page(title: string, source: string, blocks: string[]): string {
  const notice = `<!-- Generated from ${source} by \`node scripts/generate.ts\`. Edit that, not this page. -->`;
  return `${[notice, `# ${title}`, ...blocks].filter(Boolean).join("\n\n")}\n`;
}

/** Nothing, if there are no rows. */
export function table(header: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

export const code = (text: string): string => `\`${text}\``;
