/** Loading and showing the lists that most of these screens are. */
import { keepPreviousData } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { type Load, useLoad } from "../../api/hooks.ts";
import { everyPage } from "../../api/lake.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { Button } from "../../ui/Button.tsx";
import { type Column, DataTable } from "../../ui/DataTable.tsx";
import { Loaded } from "../../ui/states.tsx";

type Paged = { nextPageToken: string };
type Lister<Request, Page> = (request: Request, call: { signal: AbortSignal }) => Promise<Page>;

/** All pages of a list method. `name` must be that method's alone. */
export function useAll<Request, Page extends Paged, Row>(
  name: string,
  list: Lister<Request, Page>,
  request: NoInfer<Request>,
  rowsOf: (page: Page) => Row[],
): Load<Row[]> {
  return useLoad(["manage", name, request], (call) =>
    everyPage((pageToken) => list({ ...request, pageSize: 1000, pageToken }, call), rowsOf),
  );
}

/** One page at a time of a log, newest first. It is loaded again each second while a row `isLive`. */
export function useNewest<Request, Page extends Paged, Row>(
  name: string,
  list: Lister<Request, Page>,
  request: NoInfer<Request>,
  rowsOf: (page: Page) => Row[],
  isLive: (row: Row) => boolean = () => false,
): { load: Load<Row[]>; pager: ReactNode } {
  const asked = JSON.stringify(request, (_, value) => (typeof value === "bigint" ? String(value) : value));
  const [trail, setTrail] = useState({ asked, tokens: [] as string[] });
  const tokens = trail.asked === asked ? trail.tokens : [];
  const pageToken = tokens.at(-1);
  const load = useLoad(
    ["manage", name, asked, pageToken],
    (call) => list({ ...request, pageSize: 50, pageToken }, call),
    {
      staleTime: 0,
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) => !!state.data && rowsOf(state.data).some(isLive) && 1000,
    },
  );
  const next = load.isPlaceholderData ? "" : (load.data?.nextPageToken ?? "");
  const pager = (pageToken || next) && (
    <div className="row end">
      <Button disabled={!pageToken} onClick={() => setTrail({ asked, tokens: tokens.slice(0, -1) })}>
        Newer
      </Button>
      <Button disabled={!next} onClick={() => setTrail({ asked, tokens: [...tokens, next] })}>
        Older
      </Button>
    </div>
  );
  return { load: { ...load, data: load.data && rowsOf(load.data) } as Load<Row[]>, pager };
}

interface ListProps<Row> extends Omit<ComponentProps<typeof DataTable<Row>>, "rows"> {
  load: Load<Row[]>;
  pager?: ReactNode;
  /** Keeps only some rows. */
  where?(row: Row): boolean;
  /** A row's buttons. A read-only token gets none. */
  actions?: false | ((row: Row) => ReactNode);
}

export function List<Row>({ load, pager, where = () => true, actions, columns, ...table }: ListProps<Row>) {
  const { token } = useWorkspace();
  const more: Column<Row>[] = actions && !token.readOnly ? [{ header: "Actions", kind: "actions", cell: actions }] : [];
  return (
    <>
      <Loaded load={load}>
        {(rows) => <DataTable {...table} rows={rows.filter(where)} columns={[...columns, ...more]} />}
      </Loaded>
      {pager}
    </>
  );
}
