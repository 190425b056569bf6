/** Infers a Hive partition's type from its folders' names. It must preserve the text, so `01` stays text. Pure. */

function isOfType(value: string, type: string): boolean {
  if (type === "BIGINT") return /^(0|-?[1-9]\d{0,17})$/.test(value);
  if (type === "DATE") return /^\d{4}-\d\d-\d\d$/.test(value) && !!new Date(value).toJSON()?.startsWith(value);
  return type === "VARCHAR";
}

export function partitionFits(values: Set<string>, type: string): boolean {
  return values.values().every((value) => isOfType(value, type));
}

export function partitionType(values: Set<string>): string {
  return (values.size > 0 && ["BIGINT", "DATE"].find((type) => partitionFits(values, type))) || "VARCHAR";
}
