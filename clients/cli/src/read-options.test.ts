import { expect, test } from "vitest";
import { withFlags } from "./read-options.ts";

test.each([
  [
    "See the options delimiter, skipRows and padRows. Then go on.",
    "See --delimiter, --skip-rows and --pad-rows. Then go on.",
  ],
  [
    "If it is data, turn off the option header, and if not, turn on the option header.",
    "If it is data, give --no-header, and if not, give --header.",
  ],
  [
    "Name it in the option nullMarkers; or give the option format as csv.",
    "Name it in --null; or give --file-format as csv.",
  ],
  ["The option dateFormat takes dmy.", "--date-format takes dmy."],
  ["Choose the option that fits.", "Choose the option that fits."],
])("%s", (text, expected) => {
  expect(withFlags(text)).toBe(expected);
});
