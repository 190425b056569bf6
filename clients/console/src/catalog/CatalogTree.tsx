/** Projects, schemas, tables and columns. A project is loaded when it is opened or searched. */
import type { Table } from "@lakehouse/proto/v1";
import { ChevronRight, Database, Folder, type LucideIcon, TriangleAlert } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useDeferredValue, useState } from "react";
import { useLocation } from "wouter";
import { useWorkspace } from "../shell/workspace.ts";
import { formatCount } from "../ui/format.ts";
import { Loaded, NavLink, Search } from "../ui/index.ts";
import { createStore } from "../ui/store.ts";
import { traitsOf } from "./kinds.ts";
import { useCatalog, useSizes } from "./loads.ts";
import { browsePath } from "./names.ts";

/** By address: the branches that the user has opened or closed. */
const toggled = createStore<Record<string, boolean>>({});
const maxTables = 200;

export function CatalogTree() {
  const { projects, project: current } = useWorkspace();
  const [typed, setTyped] = useState("");
  const search = useDeferredValue(typed.trim().toLowerCase());
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the links and buttons inside
    <div className="tree" onKeyDown={moveFocus}>
      <Search label="Search the catalog" placeholder="Search tables and columns" value={typed} onChange={setTyped} />
      <ul>
        {projects.map((project) => (
          <Branch key={project} names={[project]} Icon={Database} starts={project === current} forced={!!search}>
            <Schemas project={project} search={search} />
          </Branch>
        ))}
      </ul>
    </div>
  );
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, a")];
  const here = event.target as HTMLElement;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const wanted = { ArrowRight: "false", ArrowLeft: "true" }[event.key];
  if (wanted) here.closest(".branch")?.querySelector<HTMLElement>(`[aria-expanded=${wanted}]`)?.click();
  if (!step) return;
  event.preventDefault();
  stops[stops.indexOf(here) + step]?.focus();
}

interface BranchProps {
  names: string[];
  Icon: LucideIcon;
  /** Whether it is open until the user says. */
  starts?: boolean;
  /** Open because a search found something in it. */
  forced?: boolean;
  mark?: ReactNode;
  children: ReactNode;
}

function Branch({ names, Icon, starts, forced, mark, children }: BranchProps) {
  const [path] = useLocation();
  const href = browsePath(...names);
  const isTable = names.length === 3;
  const holdsPage = !isTable && `${path}/`.startsWith(`${href}/`);
  const chosen = toggled.use()[href];
  const open = forced || (chosen ?? (starts || holdsPage));
  return (
    <li>
      <div className="branch">
        <button
          type="button"
          tabIndex={-1}
          aria-label={`Contents of ${names.at(-1)}`}
          aria-expanded={open}
          onClick={() => toggled.set({ ...toggled.get(), [href]: !open })}
        >
          <ChevronRight />
        </button>
        <NavLink href={href} exact={!isTable}>
          <Icon />
          <span className="clipped">{names.at(-1)}</span>
          {mark}
        </NavLink>
      </div>
      {open && <div className="twigs">{children}</div>}
    </li>
  );
}

function Schemas({ project, search }: { project: string; search: string }) {
  const isFound = ({ schema, name, columns }: Table) =>
    `${schema}.${name}`.includes(search) || columns.some((column) => column.name.toLowerCase().includes(search));
  return (
    <Loaded load={useCatalog(project)}>
      {(schemas) => {
        const found = schemas
          .map(({ name, tables }) => ({ name, tables: tables.filter(isFound) }))
          .filter(({ name, tables }) => tables.length > 0 || name.includes(search));
        if (found.length === 0) return <small>{search ? "Nothing matches." : "No schemas that you may see."}</small>;
        return (
          <ul>
            {found.map(({ name, tables }) => (
              <Branch
                key={name}
                names={[project, name]}
                Icon={Folder}
                starts={found.length <= 4 && tables.length > 0}
                forced={!!search}
              >
                <Tables project={project} schema={name} tables={tables} search={search} />
              </Branch>
            ))}
          </ul>
        );
      }}
    </Loaded>
  );
}

type TablesProps = Record<"project" | "schema" | "search", string> & { tables: Table[] };

function Tables({ project, schema, tables, search }: TablesProps) {
  const sizes = useSizes(project, schema);
  if (tables.length === 0) return <small>No tables.</small>;
  return (
    <>
      <ul>
        {tables.slice(0, maxTables).map(({ name, kind, columns }) => {
          const byColumn = !`${schema}.${name}`.includes(search);
          const shown = byColumn ? columns.filter((column) => column.name.toLowerCase().includes(search)) : columns;
          const mark = sizes?.get(name)?.missingFiles && (
            <TriangleAlert className="damaged" role="img" aria-label="Missing files" />
          );
          return (
            <Branch key={name} names={[project, schema, name]} Icon={traitsOf(kind).Icon} forced={byColumn} mark={mark}>
              <ul>
                {shown.map((column) => (
                  <li key={column.name} className="leaf" title={`${column.name} ${column.type}`}>
                    <span className="clipped">{column.name}</span>
                    <small className="clipped">{column.type.toLowerCase()}</small>
                  </li>
                ))}
              </ul>
            </Branch>
          );
        })}
      </ul>
      {tables.length > maxTables && <small>Search to find {formatCount(tables.length - maxTables)} more.</small>}
    </>
  );
}
