import { expect, test } from "vitest";
import { inConsoleWords } from "./hints.ts";

test.each([
  ["A date may need the option dateFormat.", "A date may need the option “Date format”."],
  [
    "See the options delimiter, skipRows and trim.",
    "See the options “Delimiter”, “Lines above the table” and “Remove the spaces around text”.",
  ],
  ['The header has a column "dateFormat".', 'The header has a column "dateFormat".'],
])("%j reads %j", (hint, shown) => {
  expect(inConsoleWords(hint)).toBe(shown);
});
