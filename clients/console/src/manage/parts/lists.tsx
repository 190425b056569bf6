/** Loading and showing the lists that most of these screens are. */
import { type ItemOf, itemsOf, type ListPage, type UnaryMethod } from "@lakehouse/client";
import { keepPreviousData } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { type Load, useLoad } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { Button, DataTable, Loaded, Page } from "../../ui/index.ts";

/** One page at a time of a log, newest first. It is loaded again each second while a row `isLive`. */
export function useNewest<Request, Page extends ListPage>(
  name: string,
  list: UnaryMethod<Request, Page>,
  request: NoInfer<Request>,
  isLive: (row: ItemOf<Page>) => boolean = () => false,
): { load: Load<ItemOf<Page>[]>; pager: ReactNode } {
  const asked = JSON.stringify(request, (_, value) => (typeof value === "bigint" ? String(value) : value));
  const [trail, setTrail] = useState({ asked, tokens: [] as string[] });
  const tokens = trail.asked === asked ? trail.tokens : [];
  const pageToken = tokens.at(-1);
  const load = useLoad([name, asked, pageToken], (call) => list({ ...request, pageSize: 50, pageToken }, call), {
    staleTime: 0,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => !!state.data && itemsOf(state.data).some(isLive) && 1000,
  });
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
  return { load: { ...load, data: load.data && itemsOf(load.data) } as Load<ItemOf<Page>[]>, pager };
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
  const shown = actions && !token.readOnly ? { ...columns, actions } : columns;
  return (
    <>
      <Loaded load={load}>{(rows) => <DataTable {...table} rows={rows.filter(where)} columns={shown} />}</Loaded>
      {pager}
    </>
  );
}

interface ScreenProps<Row> extends Omit<ListProps<Row>, "label"> {
  title: string;
  /** The list's, if it isn't the title. */
  label?: string;
  description: string;
  /** The screen's main button. */
  button?: ReactNode;
  filters?: ReactNode;
}

/** A screen that is one list. */
export function ListScreen<Row>({ title, label = title, description, button, filters, ...list }: ScreenProps<Row>) {
  return (
    <Page title={title} description={description} actions={button}>
      {filters && <div className="row filters">{filters}</div>}
      <List label={label} {...list} />
    </Page>
  );
}
