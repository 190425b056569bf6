/** How values that many lists have are shown. */
import type { Timestamp } from "@bufbuild/protobuf/wkt";
import { FileFormat, type Statement } from "@lakehouse/proto/v1";
import { Link } from "wouter";
import { browsePath } from "../../catalog/names.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { enumName, formatTime } from "../../ui/format.ts";
import { Badge, Select, type Tone } from "../../ui/index.ts";

type Enum = Record<string, number>;

const tones: Record<Tone, string[]> = {
  accent: ["running", "queued", "landed"],
  success: ["succeeded", "loaded", "rebuilt", "same"],
  warning: ["lost", "duplicate", "different", "reordered"],
  danger: ["failed", "refused"],
};

export function State({ of, value }: { of: Enum; value: number }) {
  const name = enumName(of, value);
  return <Badge tone={(Object.keys(tones) as Tone[]).find((tone) => tones[tone].includes(name))}>{name}</Badge>;
}

/** Its value is the state's name in the enum, or empty for any. */
export function StateFilter({ of, ...field }: { of: Enum; value: string; onChange(value: string): void }) {
  const options = Object.entries(of).map(
    ([name, value]) => (value ? [name, enumName(of, value)] : ["", "Any state"]) as [string, string],
  );
  return <Select aria-label="State" options={options} {...field} />;
}

export const stateNamed = <States extends Enum>(of: States, name: string) =>
  of[name] as States[keyof States] | undefined;

export function Time({ of, otherwise }: { of: Timestamp | undefined; otherwise?: string }) {
  return <span className={of ? "unbroken" : "muted"}>{of ? formatTime(of) : otherwise}</span>;
}

/** `name` is `schema` or `schema.table`. */
export function TableLink({ name, project }: { name: string; project?: string }) {
  const workspace = useWorkspace();
  return name && <Link href={`~${browsePath(project ?? workspace.project, ...name.split("."))}`}>{name}</Link>;
}

/** Of a token, or a recipient's. */
export function standingOf({ revokeTime, expireTime }: { revokeTime?: Timestamp; expireTime?: Timestamp }) {
  if (revokeTime) return "revoked";
  return expireTime && Number(expireTime.seconds) * 1000 < Date.now() ? "expired" : "active";
}

export function Standing({ of }: { of: Parameters<typeof standingOf>[0] }) {
  const standing = standingOf(of);
  return <Badge tone={standing === "active" ? "success" : undefined}>{standing}</Badge>;
}

/** Marks a read whose result was downloaded as a file. */
export function Exported({ statement }: { statement: Statement | undefined }) {
  const format = statement?.downloadFormat;
  return format ? <Badge tone="accent">export as {enumName(FileFormat, format)}</Badge> : null;
}
