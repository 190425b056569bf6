/** The tables that a refused statement named. Nothing is looked up, so its history tells the caller nothing new. Pure. */
import { mainSchema } from "@lakehouse/ducklake";
import { foldName, maxStatementBytes, namedTables } from "@lakehouse/sql";
import type { Principal } from "../governance/state.ts";
import type { Facts } from "../service/index.ts";

const maxNames = 1000;

export function refusedTables(facts: Facts, project: string, caller: Principal): Pick<Facts, "read" | "written"> {
  const schema = foldName(facts.defaultSchema ?? "") || caller.defaultSchema || mainSchema.name;
  const named = namedTables(facts.sql.slice(0, maxStatementBytes)).map(({ parts, written }) => {
    const inProject = parts.length === 3 && parts[0] === project ? parts.slice(1) : parts;
    return { name: (inProject.length === 1 ? [schema, ...inProject] : inProject).join("."), written };
  });
  const listed = (known: string[], written: boolean): string[] => {
    const names = [...known, ...named.filter((each) => each.written === written).map(({ name }) => name)];
    return [...new Set(names.map((name) => name.slice(0, 200)))].slice(0, maxNames);
  };
  return { read: listed(facts.read, false), written: listed(facts.written, true) };
}
