import { type LineageLink, TableKind } from "@lakehouse/proto/v1";
import { ArrowRight, Table2 } from "lucide-react";
import { Link } from "wouter";
import { lake, useLoad } from "../api/index.ts";
import { browsePath } from "../catalog/names.ts";
import { DataTable, Loaded, Section } from "../ui/index.ts";
import type { Subject } from "./subject.ts";

export function Lineage({ table, place }: Subject) {
  const { project, schema } = place;
  const lineage = useLoad(["lineage", place], async (call) => {
    const found = await lake.tables.getLineage(place, call);
    if (table.kind !== TableKind.MATERIALIZED_VIEW) return found;
    const { view } = await lake.materializedViews.getMaterializedView({ project, schema, name: table.name }, call);
    return { ...found, sql: view?.sql ?? "" };
  });
  const side = (title: string, names: string[]) => (
    <section className="stack" aria-label={title}>
      <h2>{title}</h2>
      {names.map((name) => (
        <Link key={name} className="card named" href={browsePath(project, ...name.split("."), "lineage")}>
          <Table2 />
          {name}
        </Link>
      ))}
      {names.length === 0 && <p className="card none muted">Nothing that you may read</p>}
    </section>
  );
  return (
    <Loaded load={lineage}>
      {({ upstream, downstream, sources, dependents, sql }) => (
        <>
          <div className="lineage">
            {side("Built from", upstream)}
            <ArrowRight />
            <strong className="card">{`${schema}.${table.name}`}</strong>
            <ArrowRight />
            {side("Read by", downstream)}
          </div>
          <ColumnLinks title="Where its columns come from" links={sources} />
          <ColumnLinks title="Where its columns go" links={dependents} />
          {sql && (
            <Section title="Definition">
              <pre>{sql}</pre>
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}

/** Only the direct ones. The neighbours' tabs have the next step. */
function ColumnLinks({ title, links }: { title: string; links: LineageLink[] }) {
  const rows = links.filter(({ column, direct }) => column && direct);
  if (rows.length === 0) return null;
  return (
    <Section title={title}>
      <DataTable
        label={title}
        rows={rows}
        columns={{
          column: ({ column }) => column,
          "other column": ({ otherTable, otherColumn }) => `${otherTable}.${otherColumn}`,
          kind: ({ kind }) => kind,
        }}
      />
    </Section>
  );
}
