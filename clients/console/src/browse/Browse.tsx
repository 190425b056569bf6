import { useEffect } from "react";
import { Link, Redirect, useParams } from "wouter";
import { CatalogTree } from "../catalog/CatalogTree.tsx";
import { useCatalog } from "../catalog/loads.ts";
import { browsePath } from "../catalog/names.ts";
import { useWorkspace } from "../shell/workspace.ts";
import { TablePage } from "../table/TablePage.tsx";
import { Empty, Loaded, Loading, Page, Sidebar } from "../ui/index.ts";
import { ProjectPage } from "./ProjectPage.tsx";
import { SchemaPage } from "./SchemaPage.tsx";

type Address = Partial<Record<"project" | "schema" | "table" | "tab", string>>;

export function Browse() {
  const { project, ...rest } = useParams<Address>();
  const { project: current, projects, chooseProject } = useWorkspace();
  const moved = project !== current && projects.find((each) => each === project);
  useEffect(() => void (moved && chooseProject(moved)), [moved, chooseProject]);
  if (!project) return <Redirect to={browsePath(current)} replace />;
  return (
    <>
      <Sidebar label="Catalog">
        <CatalogTree />
      </Sidebar>
      <Addressed project={project} {...rest} />
    </>
  );
}

function Addressed({ project, schema: schemaName, table: tableName, tab }: Address & { project: string }) {
  const catalog = useCatalog(project);
  const schema = catalog.data?.find(({ name }) => name === schemaName);
  const table = schema?.tables.find(({ name }) => name === tableName);
  const key = [project, schemaName, tableName].join(".");
  if (table) return <TablePage key={key} project={project} table={table} tab={tab} />;
  if (schema && !tableName) return <SchemaPage key={key} project={project} schema={schema} />;
  if (catalog.data && !schemaName) return <ProjectPage project={project} schemas={catalog.data} />;
  return (
    <Page title={tableName ?? schemaName ?? project}>
      <Loaded load={catalog}>
        {() =>
          // It may have been made a moment ago.
          catalog.isFetching ? (
            <Loading />
          ) : (
            <Empty
              title={`There is no such ${schema ? "table" : "schema"} that you may see`}
              action={<Link href={browsePath(project)}>Browse {project}</Link>}
            >
              It may have been renamed or dropped. If it is there, its owner can grant you access.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
