/** Finds the types of a statement's parameters and columns, without running it. */

import { typeNamed } from "@lakehouse/sql/postgres";
import { dialect, properName } from "../sessions/variables.ts";
import type { WireColumn } from "./backend.ts";
import type { Connection } from "./connection.ts";
import { type Given, standIns } from "./parameters.ts";
import type { Prepared } from "./prepared.ts";

const textColumn = (name: string): WireColumn => ({ name, type: typeNamed("text"), modifier: -1 });

/** Gives its parameters the types that the statement implies, and gives values with which it can be described. */
export async function implyTypes(connection: Connection, prepared: Prepared): Promise<Given[]> {
  const { sql, placeholders, command } = prepared;
  if (connection.session.state.variables[dialect] !== "postgres") return standIns(placeholders);
  const values = placeholders.types.map(() => null);
  if (placeholders.open.size > 0 && ["read", "write", "declare"].includes(command.kind)) {
    const { parameterTypes: types = [] } = await connection.ask("describe", { sql, placeholders, values });
    prepared.placeholders = { ...placeholders, types, open: new Set() };
  }
  return values;
}

/** Undefined if it has no result. */
export async function describe(
  connection: Connection,
  prepared: Prepared,
  given?: Given[],
): Promise<WireColumn[] | undefined> {
  const values = given ?? (await implyTypes(connection, prepared));
  const { sql, placeholders, command } = prepared;
  if (command.kind === "show") return [textColumn(properName(command.name))];
  if (command.kind === "calls") return command.calls.map(({ column }) => textColumn(column));
  if (command.kind === "fetch" && command.verb === "FETCH") return connection.cursors.find(command.name)?.columns;
  if (command.kind === "execute") return describe(connection, connection.prepared.named(command.name));
  if (command.kind !== "read" && !(command.kind === "write" && command.returns)) return undefined;
  return (await connection.ask("describe", { sql, placeholders, command, values })).columns;
}
