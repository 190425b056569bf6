import { LakehouseError } from "@lakehouse/runtime/errors";

const utc = /^((etc\/)?(utc|uct|gmt|zulu|universal)|z|(utc|gmt)?[-+]?00?(:00)?)$/i;

/** Postgres takes each of these for one offset all year. Positive ones lie east. */
const abbreviations: Record<string, number | undefined> = {
  est: -5,
  edt: -4,
  cst: -6,
  cdt: -5,
  mst: -7,
  mdt: -6,
  pst: -8,
  pdt: -7,
  cet: 1,
  cest: 2,
  eet: 2,
  jst: 9,
};

/**
 * The name by which the engine knows a zone: one of the tz database, or a fixed offset in whole hours. In `UTC+3`, as in
 * POSIX, a positive offset lies west of Greenwich.
 */
export function zoneNamed(given: string): string {
  if (utc.test(given)) return "UTC";
  const west = /^(?:utc|gmt)?([-+]\d\d?)(?::00)?$/i.exec(given)?.[1];
  const east = west ? -Number(west) : abbreviations[given.toLowerCase()];
  const name = east === undefined ? given : `Etc/GMT${east > 0 ? "-" : "+"}${Math.abs(east)}`;
  try {
    if (/^[a-z]+(\/[-+\w]+)+$/i.test(name) && new Intl.DateTimeFormat("en", { timeZone: name })) return name;
  } catch {
    // Reported below.
  }
  throw new LakehouseError("INVALID_REQUEST", `time zone "${given.slice(0, 100)}" not recognized`, {
    hint: "Give a name such as Europe/Paris, or an offset in whole hours.",
  });
}
