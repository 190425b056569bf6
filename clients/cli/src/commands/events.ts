import type { Event } from "@lakehouse/proto/v1";
import { pointInTime } from "../arguments.ts";
import type { Program } from "../command.ts";
import { interruptible } from "../context.ts";
import { type Format, renderers } from "../output/formats.ts";
import { jsonOf, note, printLines } from "../output/print.ts";
import { escapeHidden } from "../output/terminal-text.ts";

const columns = ["cursor", "time", "type", "project", "subject", "data"];

export function addEventCommands(program: Program): void {
  program
    .subcommand("events", "Print the last hour's events that you may see, oldest first; as JSON, one to a line")
    .option("-f, --follow", "print new ones as they happen, until Ctrl-C")
    .option("--after <cursor>", "go on behind this event; 0 begins with the oldest")
    .option("--since <time>", "from this time, such as 2030-01-31, or this long ago, such as 2h", pointInTime)
    .option("--type <type...>", "only these types, or those under them, such as lakehouse.table")
    .option("--table <schema.table>", "only this table's")
    .withLake(async ({ lake, format, projectFilter: project }, options) => {
      const { follow, after, since, type: types, table } = options;
      const request = { project, types, table, after, since };
      if (format === "csv") await printLines([columns.join(",")]);
      if (follow) {
        return interruptible(async (signal) => {
          let reported = false;
          const onConnect = (cursor: string) => {
            note(`Following events, at cursor ${cursor}.`);
            reported = false;
          };
          const onOutage = ({ message }: Error) => {
            if (!reported) note(`${message} Trying again; no event will be missed.`);
            reported = true;
          };
          try {
            for await (const event of lake.followEvents(request, { signal, onConnect, onOutage }))
              await printLines([lineOf(format, event)]);
          } catch (error) {
            if (!signal.aborted) throw error;
          }
        });
      }
      request.since ??= pointInTime("1h");
      for (let more = true; more; ) {
        const page = await lake.events.readEvents({ ...request, pageSize: 1000 });
        await printLines(page.events.map((event) => lineOf(format, event)));
        ({ more, cursor: request.after } = page);
      }
    });
}

function lineOf(format: Format, event: Event): string {
  const json = jsonOf(event);
  if (format === "json") return JSON.stringify(json);
  const row = columns.map((name) => json[name] ?? null);
  if (format === "csv") return [...renderers.csv({ columns: [], rows: [row] })].at(-1) ?? "";
  const cells = row.map((cell) => (typeof cell === "string" ? cell : cell === null ? "-" : JSON.stringify(cell)));
  return escapeHidden(cells.join("  "));
}
