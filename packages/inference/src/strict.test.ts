import { expect, test } from "vitest";
import { textTypes } from "./strict.ts";

test.each([
  ["-12", "BIGINT"],
  ["1.5", "DOUBLE"],
  ["0.30000000000000004", "DOUBLE"],
  ["007", undefined],
  ["12345678901234567890", undefined],
  ["1234567890.123456789", undefined],
  ["01/02/2030", undefined],
  ["2030-01-02T03:04:05.123456789", undefined],
  ["2030-01-02 03:04:05+01:00", "TIMESTAMP WITH TIME ZONE"],
])("the text %s is a %s", (text, type) => {
  expect(textTypes.find(({ pattern }) => new RegExp(`^(${pattern})$`).test(text))?.type).toBe(type);
});
