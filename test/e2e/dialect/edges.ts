/** Values at the edges of each type, as Postgres reads them. The first few of each are ordinary. */

const words = (list: string): string[] => list.split(" ");
const moments = ["2024-02-29 13:45:30.25", "2023-12-31 23:59:59.999999", "2024-03-31 02:30:00", "2024-10-27 02:30:00", "2021-01-03 00:00:00", "1970-01-01 00:00:00", "2000-01-31 12:00:00", "1900-03-01 00:00:01", "0001-01-01 00:00:00", "0044-03-15 12:00:00 BC", "9999-12-31 23:59:59", "infinity", "-infinity"];
const texts = ["abc", "Hello World", "a,b,,c", "b", "", " ", " pad  ", "a_b%c", "a\\b", "it's", "é", "straße ǆ İ", "😀e\u0301", "ABC", "12", "a\nb", ",", "aXbXc"];
const json = ['{"a": 1, "b": [1, 2, {"c": null}]}', '[1, "a", null, [2]]', '{"b":2,"a":1,"a":3}', '"abc"', "1.50", "null", "true", "{}", "[]", '{"a": {"b": "é\\n"}, "aa": 1e2}', '["a", "b"]', '{"a": 1}', "12345678901234567890.1"];

export const edges: Record<string, string[]> = {
  bool: words("true false"),
  int2: words("7 2 -3 0 1 -1 32767 -32768"),
  int4: words("7 2 3 1 -3 0 -1 12 31 100 2024 2147483647 -2147483648"),
  int8: words("7 2 -3 0 1 -1 20 4294967296 9007199254740993 9223372036854775807 -9223372036854775808"),
  float4: words("1.5 2.5 -0.5 0 -0 0.1 16777216 3.4e38 1e-30 NaN Infinity -Infinity"),
  float8: words("1.5 2.5 -0.5 0.25 2 0 -0 0.1 1 -1 30 90 1234567.891 0.00045 1e15 9007199254740993 1.7e308 1e-300 NaN Infinity -Infinity"),
  numeric: words("1.5 2.5 -0.5 3 0.25 0 1 -1 -2.675 0.1 0.3 1234567.891 0.00045 99.995 12345678901234567890 0.000000000000000001"),
  text: texts,
  bpchar: texts,
  bytea: ["abc", "\\x", "\\x00ff5c27", "\\xc3a9"],
  uuid: ["a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "00000000-0000-0000-0000-000000000000", "ffffffff-ffff-ffff-ffff-ffffffffffff"],
  date: moments.map((moment) => moment.replace(/ [\d:.]+/, "")),
  time: words("13:45:30.25 00:00:00 23:59:59.999999 12:00:00 24:00:00"),
  timestamp: moments,
  timestamptz: [...moments, "2024-10-27 00:30:00+00", "2024-03-30 12:00:00-05:30"],
  interval: ["1 day", "1 mon", "2 hours 30 mins", "1 year 2 mons 3 days 04:05:06.7", "0", "-1 day +02:00:00", "-14 mons", "45 days 50:00:00", "-00:00:00.000001", "30 days", "24 hours"],
  json,
  jsonb: json,
  _int4: words("{1,2,3} {2} {} {3,NULL,1,3} {NULL}"),
  _float8: words("{0.25,0.5} {0,1} {} {NULL,0.9}"),
  _numeric: words("{1.5,2} {}"),
  _text: ["{a,b}", "{b,0}", "{a}", "{}", '{"a b",NULL,"",NULL}', "{b,-1,c}", '{"\\"","NULL"}'],
  _date: ["{2024-02-29,infinity}"],
};

const units = words("year month day hour minute second epoch week quarter dow doy isodow isoyear decade century millennium milliseconds microseconds timezone timezone_hour Days");
const regexes = ["b", "^a", "[a-c]+", "(a)(x)?", "\\w+", "(l+)o", ",", "\\s+", "c$", ".", "", "[[:upper:]]", "a|ab", "(a|b)*?c", "\\d{2}", "\\yW", "x*", "[^,]*", "a.b", "(?i)A"];
const likes = ["a%", "%b%", "a\\_b%", "_", "", "%", "A__", "%\\\\%", "É", "%\\%%", "STRASSE%"];
const dateFormats = ["YYYY-MM-DD", "HH24:MI:SS", "FMDay, FMDDth FMMonth YYYY", "Dy Mon DD HH12:MI AM", "IYYY-IW-ID", "Q WW W DDD D J CC", "YY Y,YYY MS US FF2", 'YYYY "at" OF', "MONTH day dy RM", "SSSS", "", "TZH:TZM", "YYYYMMDD"];
const numberFormats = ["999", "FM999.00", "9,999,999.99", "000000", "FM9990.099", "S999D9", "999.9MI", "999PR", "FM999th", "0.99", "99.", "L999", "$999.99", "9G999", "FM99.99", "", "999S"];
const zones = ["UTC", "Europe/Paris", "Asia/Kolkata", "America/New_York", "EST", "UTC+3"];
const small = words("2 1 3 0 -1 -3 7 12");

/** For the arguments of a function that don't take just any value of their type, by its names and the argument's place. */
export const special: [names: RegExp, place: number, type: string, values: string[]][] = [
  [/^(extract|date_part|date_trunc)$/, 0, "text", units],
  [/^timezone$/, 0, "text", zones],
  [/^date_trunc$/, 2, "text", zones],
  [/^!?~~/, 1, "text", likes],
  [/^like_escape$/, 1, "text", ["!", "", "a", "\\"]],
  [/^similar_to_escape$/, 0, "text", ["a%", "(a|b)_", "[a-c]+", "a.b", "a!%"]],
  [/^similar_to_escape$/, 1, "text", ["!", "\\"]],
  [/^(!?~\*?|regexp_\w+|substring)$/, 1, "text", regexes],
  [/^regexp_replace$/, 2, "text", ["X", "", "[\\1]", "\\&\\&", "$1", "\\\\"]],
  [/^regexp_replace$/, 3, "text", ["g", "gi", "i", ""]],
  [/^regexp_/, 2, "text", ["i", "g", "n", ""]],
  [/^to_char$/, 1, "text", [...dateFormats, ...numberFormats]],
  [/^to_(date|timestamp)$/, 0, "text", ["2024-02-29", "29/02/2024 13:45", "05 Dec 2000", "20240229", "2023-02-29", "2024-2-9"]],
  [/^to_(date|timestamp)$/, 1, "text", ["YYYY-MM-DD", "DD/MM/YYYY HH24:MI", "DD Mon YYYY", "YYYYMMDD"]],
  [/^to_number$/, 0, "text", ["12", "1,234.5", "-3.14", "x"]],
  [/^to_number$/, 1, "text", ["999", "9,999.99", "S9D99"]],
  [/^format$/, 0, "text", ["%s", "%s and %L", "%I", "%2$s %1$s", "%5s|%-5s|", "100%%", "%"]],
  [/^(en|de)code$/, 1, "text", words("hex base64 escape")],
  [/^decode$/, 0, "text", ["6162", "YWJj", "a\\000", ""]],
  [/^convert_/, 1, "text", ["UTF8"]],
  [/^(repeat|[lr]pad|generate_series|ntile|lag|lead|nth_value)$/, -1, "int4", small],
  [/^(generate_series|factorial)$/, -1, "int8", small],
  [/^(round|trunc)$/, 1, "int4", small],
  [/^generate_series$/, -1, "numeric", words("1.5 3 -0.5 0 0.25")],
  [/^generate_series$/, -1, "timestamp", ["2024-03-30 12:00", "2024-04-01 12:00", "2024-01-31 00:00"]],
  [/^generate_series$/, -1, "timestamptz", ["2024-03-30 12:00", "2024-04-01 12:00", "2024-01-31 00:00"]],
  [/^generate_series$/, -1, "interval", ["1 day", "1 mon", "-6 hours", "0", "1 day 1 hour"]],
  [/^(->>?|\?|-|jsonb_exists|jsonb?_extract_path\w*)$/, -1, "text", words("a b c 0 -1")],
  [/^percentile/, 0, "float8", words("0.5 0 1 0.25 0.9 2")],
];
