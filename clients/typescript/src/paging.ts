import type { CallOptions } from "./connection.ts";

/** Every item of a list, fetching each page only when it is reached. */
export async function* listAll<Page extends { nextPageToken: string }, Item>(
  fetchPage: (pageToken: string) => Promise<Page>,
  itemsOf: (page: Page) => Item[],
): AsyncGenerator<Item> {
  let pageToken = "";
  do {
    const page = await fetchPage(pageToken);
    yield* itemsOf(page);
    pageToken = page.nextPageToken;
  } while (pageToken);
}

export interface ListPage {
  nextPageToken: string;
}

/** A page of the API holds one list, of these. */
export type ItemOf<Page> = Extract<Page[Exclude<keyof Page, "$unknown">], unknown[]>[number];

export type UnaryMethod<Request, Answer> = (request: Request, call?: CallOptions) => Promise<Answer>;

export const itemsOf = <Page extends ListPage>(page: Page): ItemOf<Page>[] =>
  Object.values(page).find(Array.isArray) ?? [];

/** `listAll` for a method of the client, such as `lake.identity.listTokens`. */
export function listItems<Request, Page extends ListPage>(
  list: UnaryMethod<Request, Page>,
  request: NoInfer<Request>,
  call?: CallOptions,
): AsyncGenerator<ItemOf<Page>> {
  return listAll((pageToken) => list({ ...request, pageToken }, call), itemsOf);
}
