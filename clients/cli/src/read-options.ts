/** The server names a read option as the API does. For the commands that have flags for them, this names the flags. */
import { LakehouseClientError } from "@lakehouse/client";

const flags: Record<string, string> = { format: "file-format", nullMarkers: "null", columnTypes: "type", keys: "key" };
const option = "(?:format|delimiter|quoting|encoding|header|sheet|records|mode|keys|[a-z]+(?:[A-Z][a-z]+)+)\\b";
const phrase = new RegExp(`\\b[Tt]he options? (${option}(?:(?:, | and | or )${option})*)`, "g");

const flagOf = (name: string): string =>
  `--${flags[name] ?? name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export function withFlags(text: string): string {
  return text
    .replace(phrase, (_, names: string) => names.replace(new RegExp(option, "g"), flagOf))
    .replace(
      /([Tt])urn (on|off) --/g,
      (_, first, state) => `${first === "T" ? "Give" : "give"} --${state === "off" ? "no-" : ""}`,
    );
}

export function failWithFlags(error: unknown): never {
  if (error instanceof LakehouseClientError)
    Object.assign(error, { message: withFlags(error.message), hint: error.hint && withFlags(error.hint) });
  throw error;
}
