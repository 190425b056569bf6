import { create, createFileRegistry, type MessageInitShape, setExtension } from "@bufbuild/protobuf";
import { FieldDescriptorProto_Type, FileDescriptorSetSchema, MethodOptionsSchema } from "@bufbuild/protobuf/wkt";
import { http } from "@lakehouse/proto/google/api/annotations_pb";
import { HttpRuleSchema } from "@lakehouse/proto/google/api/http_pb";
import { expect, test } from "vitest";
import { routeOf } from "./routes.ts";

function route(rule: MessageInitShape<typeof HttpRuleSchema>, serverStreaming = false) {
  const options = create(MethodOptionsSchema);
  setExtension(options, http, create(HttpRuleSchema, rule));
  const field = [
    { name: "item_id", jsonName: "itemId", number: 1, type: FieldDescriptorProto_Type.STRING },
    { name: "size", jsonName: "size", number: 2, type: FieldDescriptorProto_Type.INT32 },
  ];
  const service = [{ name: "S", method: [{ name: "M", inputType: ".T", outputType: ".T", options, serverStreaming }] }];
  const file = [{ name: "t.proto", syntax: "proto3", messageType: [{ name: "T", field }], service }];
  return createFileRegistry(create(FileDescriptorSetSchema, { file })).getService("S")?.methods.map(routeOf)[0];
}

const get = (value: string) => ({ pattern: { case: "get", value } }) as const;

test("reads variables and a verb", () => {
  const found = route(get("/v1/items/{item_id}:peek"));
  expect(found).toMatchObject({ httpMethod: "GET", template: "/v1/items/{itemId}:peek", hasBody: false });
  expect(found?.pattern.exec("/v1/items/a%2Fb:peek")?.[1]).toBe("a%2Fb");
  expect(found?.otherFields.map(({ name }) => name)).toEqual(["size"]);
});

test.each([
  ["no option", {}],
  ["a wildcard", get("/v1/*")],
  ["a variable with a pattern", get("/v1/{item_id=items/*}")],
  ["an unknown variable", get("/v1/{other}")],
  ["a variable that is not a string", get("/v1/{size}")],
  ["a body on GET", { ...get("/v1/items"), body: "*" }],
  ["a field as the body", { pattern: { case: "post", value: "/v1/items" }, body: "size" } as const],
])("refuses %s", (_, rule) => expect(() => route(rule)).toThrow("can't be served over REST"));

test("refuses a stream that is not a file", () =>
  expect(() => route(get("/v1/items"), true)).toThrow("header and data"));
