import type { SchemaShape, Shape, TableShape } from "@lakehouse/ducklake";
import { expect, test } from "vitest";
import { differences } from "./differences.ts";

/** One schema with tables by id. Each is its name and its columns' names, whose places are their ids. */
function shapeOf(tables: Record<number, string>, [id, name] = [1, "shop"] as [number, string]): Shape {
  const schema: SchemaShape = { id, name, comment: null, relations: new Map() };
  for (const [tableId, text] of Object.entries(tables)) {
    const [table = "", ...names] = text.split(" ");
    const columns = names.map((column, index) => ({ id: index, name: column })).filter((column) => column.name !== "-");
    schema.relations.set(table.toLowerCase(), {
      kind: "table",
      id: Number(tableId),
      schema,
      name: table,
      columns,
    } as TableShape);
  }
  const byId = new Map(schema.relations.values().map((relation) => [relation.id, relation]));
  return { schemas: new Map([[name, schema]]), byId };
}

const before = shapeOf({ 4: "orders id ssn" });

test.each([
  ["inserted_into_table:4", ["insert"]],
  ["deleted_from_table:4", ["delete"]],
  ["inserted_into_table:4,deleted_from_table:4", ["update"]],
  ["merge_adjacent:4", ["compact"]],
  ["inserted_into_table:44", []],
])("%s is %s", (changes, operations) => {
  expect(differences(before, before, changes).tables.map(({ operation }) => operation)).toEqual(operations);
});

test.each<[Record<number, string>, object[]]>([
  [{ 4: "orders id ssn" }, []],
  [{}, [{ operation: "drop", relation: { id: 4 } }]],
  [{ 5: "orders id" }, [{ operation: "replace", relation: { id: 5 } }]],
  [{ 4: "orders id ssn", 5: "items id" }, [{ operation: "create", relation: { id: 5 } }]],
  [{ 4: "Sales id ssn" }, [{ operation: "rename", renamedFrom: "orders" }]],
  [{ 4: "orders id Tax" }, [{ operation: "alter", columns: [{ from: "ssn", to: "tax" }] }]],
  [{ 4: "orders id - ssn" }, [{ operation: "alter", columns: [{ from: "ssn", to: undefined }] }]],
])("a change of shape to %j", (tables, expected) => {
  expect(differences(before, shapeOf(tables), "").tables).toMatchObject(expected);
});

test("a schema that is dropped and made again under its name is another schema", () => {
  expect(differences(before, shapeOf({ 5: "orders id" }, [2, "shop"]), "")).toMatchObject({
    droppedSchemas: [{ id: 1 }],
    createdSchemas: [{ id: 2 }],
    tables: [{ operation: "drop" }, { operation: "create" }],
  });
});
