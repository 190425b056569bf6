/** What `lakehouse dev` prints once it serves. Pure. */
import { join, relative } from "node:path";

const executable = join(import.meta.dirname, "../../bin/lakehouse");

const quote = (word: string) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

export function greeting(url: string, dir: string, cwd: string, invitation: string): string {
  const spell = (path: string) => quote(path.startsWith(`${cwd}/`) ? relative(cwd, path) : path);
  const token = spell(join(dir, "admin.token"));
  // The CLI finds the default folder by itself.
  const variables = dir === join(cwd, ".lakehouse") ? "" : `LAKEHOUSE_URL=${url} LAKEHOUSE_TOKEN=$(cat ${token}) `;
  return [
    `Lakehouse is running at ${url}`,
    "This link signs you in to its console as the administrator. It works once, for an hour:",
    "",
    // A browser sends a fragment to no server, and in no Referer.
    `  ${url}/#invitation=${invitation}`,
    "",
    `The administrator's token is in ${token}. Ctrl-C stops the lake. In another terminal, try:`,
    "",
    `  ${variables}${spell(executable)} sql "SELECT 42 AS answer"`,
    "",
  ].join("\n");
}
