import { type Table, TableKind } from "@lakehouse/proto/v1";
import { SquareTerminal, Trash2 } from "lucide-react";
import { Link } from "wouter";
import { lake, useCall } from "../api/index.ts";
import { traitsOf } from "../catalog/kinds.ts";
import { useSizes } from "../catalog/loads.ts";
import { Badges, RowCount } from "../catalog/marks.tsx";
import { browsePath, sqlName } from "../catalog/names.ts";
import { Trail } from "../catalog/Trail.tsx";
import { useRunQuery } from "../query/use-run-query.ts";
import { counted, formatBytes } from "../ui/format.ts";
import { Badge, Button, DialogButton, Empty, NavLink, Page } from "../ui/index.ts";
import { Columns } from "./Columns.tsx";
import { Drop } from "./Drop.tsx";
import { Freshness } from "./Freshness.tsx";
import { History } from "./History.tsx";
import { Layout } from "./Layout.tsx";
import { Lineage } from "./Lineage.tsx";
import { Preview } from "./Preview.tsx";
import { Publish } from "./Publish.tsx";
import { Security } from "./Security.tsx";
import type { Subject } from "./subject.ts";

function tabsFor({ kind, owned, filtered, columns }: Table) {
  const { stored } = traitsOf(kind);
  const narrowed = filtered || columns.some(({ masked }) => masked);
  return [
    { path: "", label: "Columns", Tab: Columns, shown: true },
    { path: "preview", label: "Preview", Tab: Preview, shown: true },
    { path: "history", label: "History", Tab: History, shown: stored && !narrowed },
    { path: "layout", label: "Layout", Tab: Layout, shown: stored && !narrowed },
    { path: "lineage", label: "Lineage", Tab: Lineage, shown: true },
    { path: "security", label: "Security", Tab: Security, shown: owned },
    { path: "publish", label: "Publish", Tab: Publish, shown: stored && owned },
  ].filter(({ shown }) => shown);
}

export function TablePage({ project, table, tab = "" }: { project: string; table: Table; tab?: string }) {
  const { schema, name } = table;
  const subject: Subject = { table, place: { project, schema, table: name }, sqlName: sqlName(schema, name) };
  const size = useSizes(project, schema)?.get(name);
  const refreshed = table.kind === TableKind.MATERIALIZED_VIEW;
  const { getMaterializedView } = lake.materializedViews;
  const definition = useCall(
    "view",
    getMaterializedView,
    { project, schema, name },
    { enabled: refreshed, staleTime: 0 },
  );
  const view = refreshed ? definition.data?.view : undefined;
  const runQuery = useRunQuery();
  const home = browsePath(project, schema, name);
  const tabs = tabsFor(table);
  const Tab = tabs.find(({ path }) => path === tab)?.Tab;
  const figures =
    size?.rowCount !== undefined &&
    !size.missingFiles &&
    `${counted(size.rowCount, "row")} · ${formatBytes(size.sizeBytes ?? 0)}`;
  return (
    <Page
      title={name}
      above={<Trail names={[project, schema]} />}
      beside={
        <>
          {table.kind !== TableKind.TABLE && <Badge>{traitsOf(table.kind).label}</Badge>}
          <Badges table={table} />
          {size?.missingFiles && <RowCount size={size} />}
        </>
      }
      description={[table.comment, counted(table.columns.length, "column"), figures].filter(Boolean).join(" · ")}
      actions={
        <>
          {table.alterable && (view || !refreshed) && (
            <DialogButton
              tone="quiet"
              icon={Trash2}
              dialog={<Drop {...subject} rowCount={size?.rowCount} view={view} />}
            >
              Drop
            </DialogButton>
          )}
          <Button
            tone="primary"
            icon={SquareTerminal}
            onClick={() => runQuery({ name, project, sql: `SELECT *\nFROM ${subject.sqlName}\nLIMIT 1000` })}
          >
            Query
          </Button>
        </>
      }
    >
      {view && <Freshness view={view} />}
      <nav className="tabs" aria-label="About this table">
        {tabs.map(({ path, label }) => (
          <NavLink key={path} href={path ? `${home}/${path}` : home} exact>
            {label}
          </NavLink>
        ))}
      </nav>
      {Tab ? (
        <Tab {...subject} />
      ) : (
        <Empty title="This page isn't open to you" action={<Link href={home}>See the columns</Link>}>
          Security and publishing are for the owner, and history and layout for those who see every row and column.
        </Empty>
      )}
    </Page>
  );
}
