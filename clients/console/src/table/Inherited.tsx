/** The filters and masks that have followed the data into a table. */
import type { InheritedRule } from "@lakehouse/proto/v1";
import { DataTable, Section } from "../ui/index.ts";
import { ReleaseButton } from "./Releases.tsx";
import type { Subject } from "./subject.ts";

const effects: Record<string, string> = {
  filtered: "Filtered",
  held: "Held: the filter can't be applied",
  masked: "Masked",
  blanked: "Blank: the mask can't be applied",
};

function sourceOf({ source, sourceColumn, tag }: InheritedRule): string {
  if (!source) return "A table that you may not see";
  return [source, sourceColumn].filter(Boolean).join(".") + (tag && `, by the tag ${tag}`);
}

export function Inherited({ place, rules }: Pick<Subject, "place"> & { rules: InheritedRule[] }) {
  if (rules.length === 0) return null;
  return (
    <Section
      title="Inherited policies"
      description="They came with the data, and restrict whoever their source's policy restricts, this table's owner too."
    >
      <DataTable
        label="Inherited policies"
        rows={rules}
        rowKey={(rule) => JSON.stringify(rule)}
        columns={{
          on: ({ column }) => column || "Rows",
          effect: ({ effect }) => effects[effect] ?? effect,
          source: sourceOf,
          rule: ({ rule }) => (rule ? <code>{rule}</code> : <span className="muted">Not shown</span>),
          "whom to ask": ({ keeper }) => keeper,
          actions: ({ releasable, column, source }) =>
            releasable && <ReleaseButton {...place} column={column} source={source} />,
        }}
      />
    </Section>
  );
}
