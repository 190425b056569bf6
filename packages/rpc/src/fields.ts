/** A message's enums and times, from and to what is stored. An enum's value is stored as its name in lower case. */

import { type Timestamp, timestampFromDate } from "@bufbuild/protobuf/wkt";

type Enum = Record<string, number>;
type ValueOf<Values> = Values[keyof Values] | undefined;

export type Word<Values> = Exclude<Lowercase<keyof Values & string>, "unspecified">;

export function enumValue<Values extends Enum>(values: Values, word?: Word<Values> | null): ValueOf<Values> {
  return word ? values[word.toUpperCase() as keyof Values] : undefined;
}

/** Undefined for the unspecified value, and for one that this release doesn't know. */
export function enumWord<Values extends Enum>(values: Values, value: number | undefined): Word<Values> | undefined {
  const name = value ? Object.keys(values).find((each) => values[each] === value) : undefined;
  return name?.toLowerCase() as Word<Values> | undefined;
}

export const timestampOf = (date: Date | null | undefined): Timestamp | undefined =>
  date ? timestampFromDate(date) : undefined;
