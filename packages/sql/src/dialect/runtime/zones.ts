/** Time zones: one of the tz database, or a fixed offset, which is kept in POSIX's form, as in `<+05:30>-05:30`. */
import { failure } from "./failure.ts";
import { offsetText } from "./times.ts";

const utc = /^((etc\/)?(utc|uct|gmt|zulu|universal)|z)$/i;
const posix = /^(?:utc|gmt|<[^>]*>)?([-+]?)(\d\d?)(?::([0-5]\d))?$/i;

/** In hours east. Postgres takes each for one offset all year. */
const abbreviations = new Map(
  Object.entries({
    est: -5,
    edt: -4,
    cst: -6,
    cdt: -5,
    mst: -7,
    mdt: -6,
    pst: -8,
    pdt: -7,
    bst: 1,
    cet: 1,
    cest: 2,
    eet: 2,
    eest: 3,
    jst: 9,
  }),
);

/** In seconds east, if the zone is a fixed offset. As in POSIX, `UTC+3` lies west of Greenwich. */
export function fixedOffset(zone: string): number | undefined {
  const [, sign, hours, minutes = 0] = posix.exec(zone) ?? [];
  if (hours === undefined) return utc.test(zone) ? 0 : undefined;
  return (sign === "-" ? 60 : -60) * (Number(hours) * 60 + Number(minutes));
}

const offsetZone = (east: number): string => (east === 0 ? "UTC" : `<${offsetText(east)}>${offsetText(-east)}`);

const known = new Map<string, string>();

/** The engine knows short names too, such as IST, but not as Postgres does. */
function listed(given: string): string {
  if (known.has(given.toLowerCase())) return known.get(given.toLowerCase()) as string;
  try {
    const isName = /^([a-z]+(\/[-+\w]+)+|[a-z]{5,}|[a-z]{3}\d[a-z]{3}|[cemw]et|[ehm]st)$/i.test(given);
    const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: isName ? given : "?" }).resolvedOptions();
    const name = timeZone.toLowerCase() === given.toLowerCase() ? timeZone : given;
    known.set(given.toLowerCase(), name);
    return name;
  } catch {
    throw failure(
      `time zone "${given.slice(0, 100)}" not recognized`,
      "Give a name such as Europe/Paris, or an offset.",
    );
  }
}

/** For a session or a request, where a bare number is hours east. It leaves its own answers as they are. */
export function zoneNamed(given: string): string {
  const east = /^[-+]?\d\d?(\.\d+)?$/.test(given) ? Math.round(Number(given) * 3600) : fixedOffset(given);
  return east === undefined ? listed(given) : offsetZone(east);
}

/** For AT TIME ZONE and constants, which take abbreviations too. */
export function zoneInValue(given: string): string {
  const east = fixedOffset(given) ?? (abbreviations.get(given.toLowerCase()) ?? Number.NaN) * 3600;
  return Number.isNaN(east) ? listed(given) : offsetZone(east);
}

/** For a zone that varies by row, as a name that the engine has. */
export function engineZone(given: string): string {
  const zone = zoneInValue(given);
  const east = fixedOffset(zone);
  if (east === undefined) return zone;
  if (east % 3600 !== 0) throw failure("An offset with minutes must be a constant.", "Give the zone's name.");
  return `Etc/GMT${east > 0 ? "-" : "+"}${Math.abs(east) / 3600}`;
}
