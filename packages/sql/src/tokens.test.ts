import { expect, test } from "vitest";
import { inlineParameters, matchParameters } from "./parameters.ts";
import { maxNesting, maxStatementBytes, readSource } from "./source.ts";
import { applyEdits, insertAt, sourceOffset, splice } from "./splice.ts";
import { splitStatements } from "./split.ts";
import { tokenize } from "./tokens.ts";

test.each([
  [`Ab "A""b" 'a''b'`, ["word ab", 'quoted A"b', "string 'a''b'"]],
  [String.raw`e'\'' '\' $t$ $$ $t$`, [String.raw`string e'\''`, String.raw`string '\'`, "string $t$ $$ $t$"]],
  ["/* a /* b */ c */x--y\rz", ["comment /* a /* b */ c */", "word x", "comment --y", "word z"]],
  [
    "1_0.5e-3 .5 a$1 $1 ?2 ? $n",
    ["number 1_0.5e-3", "number .5", "word a$1", ...["$1", "?2", "?", "$n"].map((each) => `parameter ${each}`)],
  ],
  ["É\u00a0😀<=", ["word É", "word 😀", "symbol <", "symbol ="]],
  ["a /* /* */", ["word a", "unclosed /* /* */"]],
])("cuts %j", (text, expected) => {
  expect(tokenize(text).map(({ kind, value }) => `${kind} ${value}`)).toEqual(expected);
});

test("a source has its comments blanked, and every token where it was", () => {
  expect(readSource("/* é\n*/ SELECT\u3000'--' -- x\n, 1;; ").text).toBe("    \n   SELECT '--'     \n, 1");
});

test.each([
  [" -- nothing", "SYNTAX_ERROR"],
  ["SELECT '\0'", "SYNTAX_ERROR"],
  ["SELECT '\ud800'", "SYNTAX_ERROR"],
  ["SELECT (1]", "SYNTAX_ERROR"],
  ["1) OR (1", "SYNTAX_ERROR"],
  ["SELECT E'a'\n'b'", "SYNTAX_ERROR"],
  ["SELECT E'\\'', '\u3000'", "STATEMENT_NOT_ALLOWED"],
  ["SELECT 1; SELECT 2", "STATEMENT_NOT_ALLOWED"],
  ["(".repeat(maxNesting + 1), "STATEMENT_TOO_LARGE"],
  ["é".repeat(maxStatementBytes / 2 + 1), "STATEMENT_TOO_LARGE"],
])("refuses bad source %#", (text, reason) => {
  expect(() => readSource(text)).toThrow(expect.objectContaining({ reason }));
});

test("a script is cut only at semicolons that are tokens", () => {
  expect(splitStatements("SELECT ';'; /* ; */ ; SELECT 2; SELECT ';")).toEqual({
    statements: ["SELECT ';'", "SELECT 2"],
    rest: " SELECT ';",
  });
});

test("spliced text knows where its parts came from", () => {
  const whole = { start: 0, end: 6 };
  const { text, spans } = splice("abcdef", applyEdits(whole, [{ start: 2, end: 4, text: "XYZ" }, insertAt(2, "-")]));
  expect(text).toBe("ab-XYZef");
  expect([1, 4, 7].map((offset) => sourceOffset(spans, offset))).toEqual([1, undefined, 5]);
  expect(() => applyEdits(whole, [{ start: 0, end: 3, text: "" }, insertAt(2, "")])).toThrow("overlap");
});

test("parameters must match the placeholders, and are inlined as values", () => {
  const sql = "SELECT 1-?, '?', ?";
  const tokens = tokenize(sql);
  expect(inlineParameters(sql, matchParameters(tokens, [-1, "o'x"]))).toBe("SELECT 1- (-1) , '?',  'o''x' ");
  expect(matchParameters(tokenize("SELECT $Name"), { $NAME: [1, null] })).toEqual({ name: [1, null] });
  for (const given of [[1], [1, 2, 3], [1, { a: 1 }], [1, [1, "a"]], "text"]) {
    expect(() => matchParameters(tokens, given)).toThrow(expect.objectContaining({ reason: "INVALID_REQUEST" }));
  }
});
